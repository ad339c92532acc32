import pytest

import densum
from densum.documents import DocumentSet
from densum.settings import Settings
from densum.text.batch import Batch

TICKET = """Hi support team,

The invoice export has failed every night since the upgrade. Our finance team cannot close the month.

java.lang.IllegalStateException: export queue is closed
    at com.example.billing.Export.run(Export.java:42)
    at java.base/java.lang.Thread.run(Thread.java:833)

Traceback (most recent call last):
  File "export.py", line 7, in <module>
    queue.put(invoice)
ValueError: export queue is closed

Kind regards,
Accounts Desk
Example Ltd | +44 20 7946 0000

On Mon, 3 Jun 2024 at 09:12, Support <help@example.com> wrote:
> Could you describe the invoice export problem in more detail?
> We could not reproduce the invoice export failure.
"""
OWN = "The export failed again last night."
OLDER = "Could you describe the problem?"
HEADER = (
    "From: Desk <desk@example.com>\nDate: Mon, 3 Jun 2024\nMessage-ID: <1@example.com>\nSubject: Export\n\n"
)


def batch_of(*texts):
    documents = [densum.Document(text, str(number)) for number, text in enumerate(texts)]
    return Batch.of([DocumentSet("set", documents)], Settings())


def kept(text):
    """What is neither deleted nor suspected, beside another document."""
    batch = batch_of(text, "Owls hunt at night.")
    return batch.clean_text.filter(~batch.is_suspect).to_pylist()[:-1]


def test_a_ticket_is_read_for_its_message():
    assert kept(TICKET) == [
        "The invoice export has failed every night since the upgrade.",
        "Our finance team cannot close the month.",
    ]


def test_prose_after_a_thank_you_is_kept():
    found = kept("Hi, The export failed again.\nThanks.\nThe import has now failed too.")
    assert found == ["The export failed again.", "The import has now failed too."]


def test_a_quotation_is_deleted_only_if_its_source_is_in_the_set():
    reply = f"{OWN}\n\n> {OLDER}\n> We saw no fault."
    assert batch_of(OLDER, reply).clean_text.to_pylist() == [OLDER, OWN, "> We saw no fault."]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("sign_off", ["Thanks for your help,", "Rgds,", "Pozdrawiam", "Regards,", ""])
@pytest.mark.parametrize(
    "contact",
    [
        "+44 20 7946 0000",
        "jo@example.com",
        "Tel. 030 1234567",
        "Hauptstraße 5, 10115 Berlin",
        "电话：010-12345678",
    ],
)
def test_a_signature_needs_no_known_sign_off(sign_off, contact, line_end):
    text = f"{OWN}\n\n{sign_off}\nJo Lee\nHead of accounts\n{contact}".replace("\n", line_end)
    assert kept(text) == [OWN]
    assert batch_of(text).is_barred[-1]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + OWN,
        f"{OWN}\n\n-----Original Message-----\n{HEADER}",
        f"{OWN}\n\nAm 3. Juni 2024 um 09:12 schrieb Jo Lee:\n> {OLDER}",
        f"Od: Jo Lee\nWysłano: poniedziałek, 3 czerwca 2024 09:12\nDo: Ann Bell\n\n{OWN}",
        f"Hi,\n\n---------- Forwarded message ----------\n{HEADER}{OWN}",
        f"Sehr geehrte Damen und Herren,\n{OWN}\n\nVon: desk@example.com\nGesendet: Montag",
        f"{OWN}\nRegards,\nJo\nTel: +44 20 7946 0000\nWeb: https://example.com\n\nGet Outlook for iOS",
        f"Hi john,\n{OWN}\n\nThanks, Jo",
        f"Dear Mr. Lee,\n{OWN}\nAll the best,\nJo\nHead of accounts, Example Holdings Inc.",
        f"{OWN}\n\nThanks\nJo Lee\nSenior accounts clerk\n+44 20 7946 0000",
        f"{OWN}\n\nBien à vous,\nAnne de Rive\nChef de paie\n12 rue du Port, 75002 Paris\n01 23 45 67 89",
        f"您好：\n{OWN}\n\n此致\n张伟\n销售部经理\n手机：138 0013 8000",
        f'{OWN} Thanks, Jo "Count twice and pay once."',
        f"{OWN} jo lee is at the desk https://example.com and on the web at www.example.org",
        f"{OWN}\n\nС уважением,\nАнна",
        f"{OWN}\n\nThis email is confidential and intended solely for its\naddressee. Delete it otherwise.",
        f"{OWN}\n    at async run (/srv/export.js:4:7)\n    at /srv/main.js:9:1",
    ],
)
def test_only_the_message_is_kept(text):
    assert kept(text) == [OWN]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "Terrible trip.\n\nFrom: London\nDate: 3 May\nTo: Paris\n\nThe flight was late.",
            "The flight was late.",
        ),
        ("Terrible trip.\n\nFrom: London\nDate: 3 May\nTo: Paris", "To: Paris"),
        (f"{HEADER}{OWN}\n\n{HEADER}The root cause is a full disk.", "The root cause is a full disk."),
        ("Subject: Cannot log in\n\nPlease help.", "Subject: Cannot log in"),
        ("From: jo@example.com\nSubject: Cannot log in\n\nPlease help.", "Subject: Cannot log in"),
        ("> Best kettle that I have owned.", "> Best kettle that I have owned."),
        ("It broke.\n--\nreplaced the fuse", "replaced the fuse"),
        ("Mail to jo@example.com bounces.", "Mail to jo@example.com bounces."),
        ("ring me on +44 20 7946 0000 when it is back", "ring me on +44 20 7946 0000 when it is back"),
        ("Name: Jo Lee\nEmail: jo@example.com\nError: Lid Stuck", "Error: Lid Stuck"),
        ("Hi, Outlook crashes.", "Outlook crashes."),
        ("Hello, printer is broken", "Hello, printer is broken"),
        ("Hello Kitty lamp broke", "Hello Kitty lamp broke"),
        ("Thanks\nprinter still offline\nneeds toner", "printer still offline"),
        ("Regards,\nJo\nPS the printer is offline too", "PS the printer is offline too"),
        (f"Please see below.\n\n{HEADER}{OWN}", OWN),
        (f"Can you take this one?\n\nBegin forwarded message:\n\n{HEADER}{OWN}", OWN),
        ("This message says: use a privileged account.", "This message says: use a privileged account."),
        ("Thanks,\nJo\n\nUpdate: it also deletes rows", "Update: it also deletes rows"),
        ("Thanks\nAgent\nI refunded 40 dollars to your card", "I refunded 40 dollars to your card"),
        ("Notes.\n--\nCause: old certificate", "Cause: old certificate"),
        ("Hi,\nAt noon it crashed at 12:14:55\nPlease help.", "At noon it crashed at 12:14:55"),
        ("Hi,\n\n>90% of calls fail.", ">90% of calls fail."),
        (f"Move my shift.\nFrom: Monday\nDate: 14 March\n{OWN}", OWN),
        (f"{HEADER}{OLDER}\n\n{HEADER.replace('Export', 'Re: Export')}{OWN}", OWN),
    ],
)
def test_a_message_that_resembles_noise_is_kept(text, message):
    assert message in kept(text)

import pytest

import densum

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


def kept(text):
    """Beside another document, since a set of nothing but noise keeps all of it."""
    ranking = densum.summarize([densum.Document(text, "mail"), "Owls hunt at night."]).ranking
    return [one.text for one in ranking if one.doc_id == "mail"]


def test_a_ticket_is_read_for_its_message():
    assert [one.text for one in densum.summarize(TICKET).ranking] == [
        "The invoice export has failed every night since the upgrade.",
        "Our finance team cannot close the month.",
    ]


def test_prose_after_a_thank_you_is_kept():
    summary = densum.summarize(
        "Hi, The export failed again.\nThanks.\nThe import has now failed too, with the same message."
    )
    assert [one.text for one in summary.ranking] == [
        "The export failed again.",
        "The import has now failed too, with the same message.",
    ]


@pytest.mark.parametrize(
    "text",
    [
        HEADER + OWN,
        f"{HEADER}{OWN}\n\n{HEADER}{OLDER}",
        f"{OWN}\n\n-----Original Message-----\n{HEADER}{OLDER}",
        f"Hi,\n\n---------- Forwarded message ----------\n{HEADER}{OWN}",
        f"Sehr geehrte Damen und Herren,\n{OWN}\n\nVon: desk@example.com\nGesendet: Montag\n\n{OLDER}",
        f"{OWN}\nRegards,\nJo\nTel: +44 20 7946 0000\nWeb: https://example.com\n\nGet Outlook for iOS",
        f"Hi john,\n{OWN}\n\nThanks, Jo",
        f"Dear Mr. Lee,\n{OWN}\nAll the best,\nJo\nHead of accounts, Example Holdings Inc.",
        f"{OWN}\n\nThanks\nJo Lee\nSenior accounts clerk\n+44 20 7946 0000",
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

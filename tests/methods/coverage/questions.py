"""Passages and questions that share no term with the sentence that answers them. All are model-written."""

PASSAGES = [
    "The bakery on Mill Lane opens at six each morning. Its sourdough costs four pounds a loaf. The owner "
    "trained in Lyon for a decade. Dogs must wait outside. A fire in the oven shut the shop for all of "
    "March. Leftover bread goes to a homeless shelter.",
    "The ferry leaves the north pier every forty minutes. A crossing lasts a quarter of an hour. Children "
    "under five ride free. Sailings stop when gusts pass fifty knots. Bicycles are stowed on the lower "
    "deck. Coffee and sandwiches are sold in the saloon.",
    "The outage began when a certificate expired. About nine thousand customers could not log in. Engineers"
    " restored the service by rolling back the release. Each affected account received a month of credit. "
    "No passwords or card numbers were leaked. An alarm will now sound thirty days before any renewal is "
    "due.",
    "The tent weighs just under two kilograms. Three adults can sleep in it side by side. Its seams leaked "
    "during a heavy downpour. Pitching takes ten minutes with no tools. The maker repairs any defect for "
    "five years. It comes in orange or dark green.",
    "The hedgehog feeds on beetles, worms and caterpillars. It hibernates from November until spring. "
    "Badgers are its main predator. A litter has four or five hoglets. Few survive beyond their third "
    "birthday. Numbers have halved since the turn of the century.",
]
# Each question, and a word of its answer.
QUESTIONS = {
    "How early can I buy a croissant?": "six",
    "What is the price of their bread?": "four pounds",
    "Where did the baker learn her craft?": "Lyon",
    "May I bring my puppy in?": "Dogs",
    "Was there ever a blaze that closed the business?": "fire",
    "What happens to unsold food?": "shelter",
    "How often does the boat depart?": "forty",
    "How long is the trip over the water?": "quarter",
    "Must I pay for a toddler?": "Children",
    "Is it cancelled in strong wind?": "gusts",
    "Where do I put my bike?": "Bicycles",
    "Can I get a snack on board?": "sandwiches",
    "What caused the downtime?": "certificate",
    "How many users were locked out?": "nine thousand",
    "How was the problem fixed?": "rolling back",
    "Was anybody compensated?": "credit",
    "Did private data get stolen?": "passwords",
    "What early warning was set up for the future?": "alarm",
    "How heavy is the shelter to carry?": "kilograms",
    "How many people fit inside at night?": "Three adults",
    "Is it waterproof in rain?": "downpour",
    "Is it quick to put up?": "Pitching",
    "Is there a warranty?": "defect",
    "Which colours are available?": "orange",
    "What does the animal eat?": "beetles",
    "How does it get through the winter?": "hibernates",
    "Which creature hunts them?": "Badgers",
    "How many babies are born at once?": "litter",
    "What is their life span?": "birthday",
    "Is the population in decline?": "halved",
}

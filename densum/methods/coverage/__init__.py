"""The default method: choose whole sentences that cover what a person's summary would probably say.

`concepts` finds the words and word pairs, `features` and `model` weigh them, `readability` and `focus` judge
the sentences, `search` fills the budget, and `ordering` arranges the result.
"""

"""The default method: choose whole sentences that cover what a person's summary would probably say.

`concepts` finds the words and word pairs, and `features`, `match`, `shape` and `model` weigh them. `query`,
`flaws`, `readability` and `repeats` judge the `candidates`, `search` fills the budget, and `ordering`
arranges it.
"""

"""Names, gear, complications and twists. A player may always write their own instead."""

from rules.engine.cards import Suit

CHARACTERS = (
    "Vic", "Marlowe", "Dolores", "Sonny", "Inez", "Teague", "Odessa", "Rook", "Lupe", "Harlan", "Mina", "Cole",
    "Sabine", "Dutch", "Noor", "Ellis", "Roxy", "Amos", "Yuki", "Frankie",
)  # fmt: skip

PEOPLE = (
    "Rosa at dispatch", "Detective Okafor", "Benny the mechanic", "Nurse Halloran", "Aunt Marguerite",
    "Kit from the diner", "Father Dominic", "Joy on the night desk", "Old Mr Pak", "Cousin Tito", "Doctor Vance",
    "Wanda next door", "Sal the pawnbroker", "Officer Reyes", "Lena from the club", "Gus at the car wash",
    "Priya at the morgue", "Big Anton", "Mrs Adeyemi", "Dex the doorman", "Carmen the bail agent", "Little Ray",
    "Miriam at the pharmacy", "Hollis the tow driver",
)  # fmt: skip

GEAR = ("Police scanner", "New tyres", "Flask of coffee", "Street atlas", "Crowbar", "Forged pass", "First-aid kit")

ROAD_CONDITIONS = ("Tired", "Hungry", "Out of fuel", "Rattled", "Dented", "Overheating")

# With the condition that each gives.
PRACTICAL = (
    ("The radiator starts to hiss", "Overheating"),
    ("A camera flashes as you run the light", "Known to police"),
    ("The window jams open in the rain", "Soaked"),
    ("Something is dripping under the tank", "Out of fuel"),
    ("A bollard takes your wing mirror", "Dented"),
    ("You lose four seconds at the wheel", "Tired"),
    ("The scanner says your name, once", "Rattled"),
)

# {name} is the relationship that frays.
PERSONAL = (
    "You forgot what day it is, and {name} didn't",
    "{name} calls, and you let it ring",
    "{name} sees you where you swore you wouldn't be",
    "{name} needs the money back tonight",
    "You say the true thing to {name}, cruelly",
)

PERSONAL_ALONE = (
    "A number you deleted starts calling",
    "There is a note under your wiper, in a hand you know",
    "Someone from home has been asking where you live",
)

# Jack, queen, king.
TWISTS = {
    Suit.HEARTS: (
        "Someone left a child's shoe on your back seat.",
        "A survivor has decided that you are family now.",
        "The victim had your photograph in their wallet.",
    ),
    Suit.SPADES: (
        "The same grey van was at your last three calls.",
        "There is a locked case in your boot, and it isn't yours.",
        "A serial killer has struck again, and left something for you.",
    ),
    Suit.CLUBS: (
        "The call went out ten minutes before it happened.",
        "A detective offers you steady work, off the books.",
        "You saw a police captain there. The report says you didn't.",
    ),
    Suit.DIAMONDS: (
        "The notes you were paid in are numbered in sequence.",
        "A woman in a long car wants to buy your whole night.",
        "The mayor's office rings to ask what you want.",
    ),
}

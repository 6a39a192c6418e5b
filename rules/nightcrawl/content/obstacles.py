"""A scene and two suggested fallouts for every card that can be an obstacle."""

from rules.engine.cards import Suit
from rules.nightcrawl.state import Effect, Fallout

TROUBLE = {
    Suit.CLUBS: "Cop trouble",
    Suit.SPADES: "Car trouble",
    Suit.DIAMONDS: "Money woes",
    Suit.HEARTS: "People trouble",
}


def _gain(condition: str) -> Fallout:
    return Fallout(condition, Effect.CONDITION)


def _lose(cash: int, text: str) -> Fallout:
    return Fallout(text, Effect.CASH, cash=cash)


def _fray(text: str) -> Fallout:
    return Fallout(text, Effect.RELATIONSHIP)


def _story(text: str) -> Fallout:
    return Fallout(text, Effect.STORY)


_LATE = _story("Wasted time")

# Ace to king. In a fallout, {name} is the relationship at stake.
SCENES = {
    Suit.CLUBS: (
        ("A rookie has his gun out, and his hands are shaking.", _gain("Shot"), _story("He remembers your face")),
        ("The tape goes up just as you pull in.", _LATE, _lose(1, "A note for the man on the tape")),
        ("A patrol car has followed you for six blocks.", _lose(2, "A ticket"), _gain("Rattled")),
        ("A checkpoint, and a torch in your eyes.", _LATE, _gain("Known to police")),
        ("A sergeant wants to see inside the boot.", _lose(2, "Something confiscated"), _gain("Known to police")),
        ("Your car matches a description.", _gain("Bruised"), _fray("{name} gets a knock at the door")),
        ("A detective asks why you are always first.", _gain("Known to police"), _story("She opens a file")),
        ("Two officers are collecting for themselves.", _lose(3, "Shaken down"), _gain("Bruised")),
        ("The helicopter's light settles on you.", _gain("Rattled"), _story("You make the morning news")),
        ("An old warrant comes up on the screen.", _LATE, _fray("{name} has to vouch for you")),
        ("A cop you once crossed is running the scene.", _gain("Bruised"), _story("He promises a next time")),
        ("A lieutenant wants a name from you.", _fray("You give up {name}"), _gain("Known to police")),
        ("Men with no badges say they are police.", _lose(3, "Robbed"), _story("They keep your licence")),
    ),
    Suit.SPADES: (
        ("The brake pedal sinks to the floor.", _gain("Bruised"), _gain("Dented")),
        ("A tyre lets go on broken glass.", _LATE, _lose(2, "A new tyre")),
        ("The needle has been lying about the tank.", _gain("Out of fuel"), _LATE),
        ("Steam curls out from under the bonnet.", _gain("Overheating"), _lose(2, "An all-night mechanic")),
        ("The wipers quit as the rain arrives.", _gain("Soaked"), _story("You miss what mattered")),
        ("The key turns and nothing answers.", _LATE, _fray("You drag {name} out of bed")),
        ("A tow truck is backing up to your bumper.", _lose(3, "The release fee"), _story("The driver holds a grudge")),
        ("The underpass is deeper than it looked.", _gain("Soaked"), _LATE),
        ("Both headlights die at once.", _gain("Rattled"), _story("You hit something, and don't look")),
        ("A van boxes you into an alley.", _gain("Dented"), _LATE),
        ("Someone is under your dash with a screwdriver.", _lose(2, "Robbed"), _story("He has your address")),
        ("Oil on the ramp, and the back end goes.", _gain("Dented"), _lose(2, "Someone else's fence")),
        ("A rival's bumper fills your mirror.", _gain("Dented"), _story("They get there first")),
    ),
    Suit.DIAMONDS: (
        ("The man you owe is leaning on your door.", _lose(3, "The interest"), _gain("Bruised")),
        ("Your card is declined at the pump.", _gain("Out of fuel"), _fray("You borrow from {name} again")),
        ("The doorman has a price.", _lose(2, "A bribe"), _LATE),
        ("Whoever is paying wants to pay half.", _lose(2, "Short-changed"), _story("Word spreads that you're cheap")),
        ("Your tipster's rate has just gone up.", _lose(2, "The new rate"), _story("She calls someone else first")),
        ("The landlord rings, and rings again.", _lose(3, "Back rent"), _fray("{name} finds the notice")),
        ("Someone younger will do it for less.", _lose(1, "Undercut"), _story("You have a rival now")),
        ("The insurance ran out at midnight.", _lose(2, "A fine"), _gain("Rattled")),
        ("The advance is in very new, very wrong notes.", _lose(2, "Worthless paper"), _gain("Known to police")),
        ("It is the toll or your dinner.", _gain("Hungry"), _LATE),
        ("The repo man knows your route.", _lose(3, "A payment on the spot"), _story("He'll be back on Friday")),
        ("An envelope, if you forget what you saw.", _gain("Guilty"), _fray("{name} asks where it came from")),
        ("This street belongs to someone, who wants a cut.", _lose(3, "The cut"), _gain("In debt")),
    ),
    Suit.HEARTS: (
        ("A grieving man has found a pistol.", _gain("Shot"), _story("He does what he came to do")),
        ("The crowd closes round the car.", _gain("Dented"), _LATE),
        ("A drunk climbs in and won't get out.", _LATE, _lose(1, "Your pocket picked")),
        ("Your phone lights up: you promised to be home.", _fray("{name} stops waiting up"), _gain("Guilty")),
        ("A child is alone on the kerb, watching.", _gain("Guilty"), _LATE),
        ("A neighbour is filming you, close up.", _story("The clip gets around"), _fray("{name} sees the video")),
        ("Someone's brother wants somebody to blame.", _gain("Bruised"), _story("He learns your name")),
        ("The one witness speaks no language you know.", _LATE, _story("You get the story wrong")),
        ("A street preacher knows what you did.", _gain("Rattled"), _story("So does everyone listening")),
        ("A stranger begs you to stay a minute.", _gain("Tired"), _fray("You miss a call from {name}")),
        ("An old partner turns up, smiling.", _lose(2, "A loan you won't see again"), _story("You owe a favour")),
        ("Your ex is here, and not by chance.", _gain("Rattled"), _fray("{name} hears about it")),
        ("You know the face under the blanket.", _gain("Haunted"), _fray("You have to tell {name}")),
    ),
}

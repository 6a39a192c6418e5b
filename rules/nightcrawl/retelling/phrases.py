"""Templates for `Retelling.say`. Those in a tuple are taken in turn, and none claims more than the dice decided."""

from rules.core.cards import Suit
from rules.core.sheets import Status
from rules.nightcrawl.state import Pole, Stage, Standing

HOURS = {
    Stage.SUNSET: "Sunset",
    Stage.FLOP: "Early in the shift",
    Stage.TURN: "Around midnight",
    Stage.RIVER: "The small hours",
    Stage.DAWN: "Dawn",
}
NUMBERS = {2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
OF_THE_CAR = frozenset({"dented", "overheating", "out of fuel", "low on oil", "down to one headlight"})

JOINED = (
    "{they:is} {trade}, and {v:works} nights",
    "{they:makes} a living after dark, as {trade}",
    "{they:is} {trade}, with a car and a scanner",
    "{they:comes} on shift as {trade}",
)
# By how much gear it gave.
PREPARED = (
    (
        "{they:spends} {price} cash on the car, and {v:has} nothing to show for it",
        "{they:loses} an hour and {price} cash under the bonnet",
        "{they:puts} {price} cash into the car, which is no better for it",
    ),
    (
        "{they:spends} {price} cash getting the car ready",
        "{they:goes} over the car, and {v:lays} out {price} cash on what it lacks",
        "For {price} cash {they:packs} something against bad luck",
    ),
    (
        "{they:spends} {price} cash on the car, and it has never been readier",
        "For {price} cash {they:gets} the car running sweetly, with spares in the boot",
        "{they:makes} {price} cash go a long way on the car",
    ),
)
CONNECTED = {
    False: (
        "{they:spends} {price} cash ringing round, and nobody picks up",
        "{they:feeds} {price} cash to the telephone, and {v:listens} to it ring",
        "Looking for company costs {them} {price} cash, and finds none",
    ),
    True: (
        "{they:spends} {price} cash ringing round",
        "{they:makes} time for people, at a cost of {price} cash",
        "Keeping in touch costs {them} {price} cash",
    ),
}
HEADED_OUT = (
    "{they:starts} the night in {place}",
    "Dark finds {them} in {place}",
    "{they:parks} in {place} and {v:turns} up the scanner",
    "{they:heads} for {place}, to wait",
)
PASSED = (
    "{they:stays} in {place} and {v:lets} the scanner talk",
    "Nothing on the scanner gets {them} out of {place}",
    "{they:sits} this one out in {place}",
)

CROWDED = (
    "It draws {cars} cars: {they}",
    "{they:hears} the same call",
    "{they:goes} for it, in {cars} cars",
)
RIDING = ("{they:drives}, with {others} along", "{they:takes} the wheel, and {v:brings} {others}")
ANGLE = ("{their} job:", "For {them} it comes to this:", "There is work in it for {them}:", "{their} part in it:")
# By whether it is far.
ROADS = {
    False: ("Even that short a run", "The drive over", "Getting there", "The dash through {place}"),
    True: ("The long drive to {place}", "Crossing the city", "The haul out to {place}"),
}
CLEAN = {
    False: (
        "{they:is} there in minutes",
        "{they:has} green lights all the way",
        "{they:makes} good time",
        "The streets are empty, and {they:is} soon there",
    ),
    True: ("{they:crosses} the city without touching the brakes", "It is a long way, and {they:drives} it well"),
}
ARRIVED = ("{they:pulls} up at last", "{they:gets} there in the end", "{they:finds} the address")
DELAYED = (
    "Trouble gets there before {they:does}",
    "{they:is} slow to arrive, and it has got worse",
    "{they:loses} time on the road",
    "There is more in the way than the scanner told {them}",
)
ON_THE_WAY = ("On the way", "Somewhere on the road", "Halfway there")
MEANWHILE = ("Meanwhile", "And then")
ABANDONED = ("{they:gives} it up, unpaid", "{they:turns} the car round, with nothing to show for it")
MET = ("{name} is there ahead of {them}", "{they:finds} {name} already there")

TROUBLE = {
    Suit.CLUBS: "the police",
    Suit.SPADES: "trouble with the car",
    Suit.DIAMONDS: "money trouble",
    Suit.HEARTS: "someone who will not step aside",
}
# By whether it is not the character's first at this call.
OBSTACLE = {False: ("At the scene:", "One problem:", "In the way:"), True: ("Then:", "Next:", "After that:")}
OBSTACLE_FOR = ("This falls to {them}:", "In {their} way:")
SAME_TROUBLE = ("{they:runs} into the same trouble", "The same thing is waiting for {them}")
APPROACHES = {
    Pole.DRIVE: (
        "{they:forces} a way through",
        "{they:goes} straight at it",
        "{they:does} it the hard way",
        "{they:acts} first",
        "{they:pushes} past",
    ),
    Pole.BEING: (
        "{they:keeps} {their} head",
        "{they:uses} {their} wits",
        "{they:takes} it gently",
        "{they:finds} a way round",
        "{they:thinks} it through",
    ),
}
UNHURT = (", and {v:comes} out clean", ", and it works", ", and {v:gets} away with it", ", without a scratch")
HURT = (", but not cleanly", ", at a price", ", and it nearly works", ", but something has to give")
IT_WORKS = ("It works", "It is enough")

COMPLICATED = ("Things get complicated for {them}", "Something else goes wrong for {them}")
TWIST = ("{they:gets} more than money out of this one:", "It does not end there for {them}:")
PAID = (
    "The job pays {them} {cash} cash",
    "{they:drives} off with {cash} cash",
    "It is worth {cash} cash to {them}",
    "{they:clears} {cash} cash on it",
)
PAID_DOUBLE = ("It pays {them} double: {cash} cash", "At double rates, {they:makes} {cash} cash")

TALKED = ("{they:gets} hold of {name}", "{they:finds} time for {name}")  # when the player wrote what was said
NEW_TIE = (
    "{they:has} someone new in {name}",
    "{they:gets} to know {name}, a little",
    "{name} comes into {their} life",
    "{they:adds} a name to {their} book: {name}",
)
HIT_IT_OFF = ("The two of them hit it off", "It goes well between them")
# By the new standing, and whether it is an improvement.
TIES = {
    (Standing.GOOD, True): ("Things are good now between {them} and {name}", "{they:puts} things right with {name}"),
    (Standing.TENSE, True): ("{they:is} speaking to {name} again, carefully",),
    (Standing.BAD, True): ("It is not quite over between {them} and {name}",),
    (Standing.GOOD, False): ("Things are still good between {them} and {name}",),
    (Standing.TENSE, False): ("Things turn tense between {them} and {name}", "{name} cools towards {them}"),
    (Standing.BAD, False): ("It is bad now between {them} and {name}", "{they:is} close to losing {name}"),
    (Standing.OVER, False): ("It is over between {them} and {name}", "{they:has} lost {name} for good"),
}

# By whether any more is needed, and by whether the goal was reached.
PUT_BY = {
    True: (
        "{they:puts} {cash} by for {goal}, with {needed} to go",
        "Another {cash} of {their} cash goes towards {goal}",
    ),
    False: ("{they:puts} by the last {cash} that {they:needs} for {goal}",),
}
GOAL_ENDED = {
    True: "At last, {they:pays} for {goal}",
    False: "{they:gives} up on {goal}, and {v:takes} back {cash} cash",
}

# By whether the pay is all that they have.
TOTALLED = {
    False: (
        "{they:counts} the night's pay: {pay}, which makes {cash} in all",
        "The night has paid {them} {pay}, and {they:has} {cash} to {their} name",
        "{they:ends} the shift {pay} up, with {cash} in the tin",
    ),
    True: (
        "{they:counts} the night's pay: {pay}, and that is all {they:has}",
        "{they:ends} the shift with {cash} cash",
        "The night has paid {them} {pay}",
    ),
}
RECOVERED = ("{they:gets} over {what}", "{they:puts} {what} behind {them}")
DRIFTED = {
    Pole.DRIVE: (", and {v:is} a little harder for it", ", and something gentle in {them} goes too"),
    Pole.BEING: (", and {v:is} a little gentler for it", ", and {v:loses} some of {their} edge"),
}
WENT_HOME = (
    "{they:drives} home against the morning traffic",
    "The streetlights go out ahead of {them}, all the way home",
    "{they:is} home before the city is up",
    "{they:turns} off the scanner and {v:goes} to bed",
    "It is full daylight when {they:gets} in",
)
STATUSES = {
    Status.PLAYING: "{they:is} back behind the wheel",
    Status.AWAY: "{they:is} off the road for now",
    Status.RETIRED: "{they:hangs} up the keys for good",
}

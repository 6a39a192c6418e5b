"""Templates for `Retelling.say`. Those in a tuple are taken in turn, and none claims more than the dice decided."""

from rules.core.sheets import Status
from rules.nightbeasts.play.outcomes import Outcome

# What a beast does with each printed Power. Any other is "called on".
POWERS = {
    "Age Object": "{they:puts} a century on something with a touch",
    "Age Person": "{they:draws} the years out of someone",
    "Blood Spear": "{they:makes} a spear of {their} own blood",
    "Boil Blood": "{they:brings} someone's blood to the boil",
    "Cause Hallucinations": "{they:makes} someone see what is not there",
    "Cause Remorse": "{they:fills} someone with remorse",
    "Cause Storm": "{they:calls} down a storm",
    "Change Size": "{they:changes} size",
    "Climb Sheer Surfaces": "{they:goes} straight up a wall",
    "Command Animals": "{they:gives} the animals their orders",
    "Command Humans": "{they:speaks} in the voice that mortals obey",
    "Conjure Familiar": "{they:conjures} a familiar",
    "Create Ghoul": "{they:makes} a ghoul",
    "Detach & Control Own Limbs": "{they:sends} a limb off on its own",
    "Devour Matter": "{they:eats} what was never food",
    "Echolocation": "{they:listens} to the shape of the dark",
    "Erase Memory": "{they:wipes} a memory away",
    "Flight": "{they:takes} to the air",
    "Freeze Air": "{they:freezes} the air",
    "Inflict Disease": "{they:breathes} sickness into someone",
    "Invisibility": "{they:fades} from sight",
    "Magnetism": "{they:pulls} at every scrap of iron in reach",
    "Materialize Rodents": "{they:brings} rats out of nowhere",
    "Overload Senses": "{they:floods} someone's senses",
    "Poison Food & Drink": "{they:turns} food and drink to poison",
    "Pyrokinesis": "{they:wills} a fire into being",
    "Turn into Animals": "{they:takes} an animal's shape",
    "Scrying": "{they:looks} in on somewhere far away",
    "Shadow Walk": "{they:steps} into one shadow and out of another",
    "Siphon Bone Marrow": "{they:draws} the marrow from a living bone",
    "Steal Face": "{they:steals} a face",
    "Supernumerary Calculation": "{they:counts} what cannot be counted",
    "Telekinesis": "{they:moves} things without touching them",
    "Telepathy": "{they:slips} into another mind",
    "Turn into Gas": "{they:thins} into vapour",
    "X-Ray Vision": "{they:looks} through solid things",
}
OTHER_POWER = "{they:calls} on {power}"
POWER_AGAIN = ("{they:turns} to {power} again", "{they:falls} back on {power}")

WOKE = (
    "{they:wakes}: {age} beast, with {powers} in the blood",
    "{they:is} {age} beast, whose gifts are {powers}",
    "Somewhere in the city {they:opens} {their} eyes, {age} beast with {powers} to call on",
)

# When nobody wrote what a roll was for: what a beast is bound to be after in that kind of scene.
AIMS = {
    "court": (
        "hold {their} own among the other beasts",
        "come out of it owing nothing",
        "stay on the right side of the old laws",
        "learn who really decides",
        "give no offence",
        "turn it to {their} advantage",
        "find an ally",
    ),
    "crowd": (
        "pass among the living",
        "work the room",
        "keep it from becoming a scene",
        "turn every eye elsewhere",
        "get close without being noticed",
        "slip through the crowd",
        "find out who knows",
    ),
    "dawn": (
        "beat the sun",
        "buy a few more minutes of dark",
        "find a way out of the light",
        "be done before daybreak",
        "reach shelter",
        "keep to the last of the shadows",
        "make up lost time",
    ),
    "haven": (
        "keep a safe place to sleep",
        "keep the trouble from {their} door",
        "guard what is hidden there",
        "put the house in order",
        "find out how far it has gone",
        "save what can be saved",
        "keep the address a secret",
    ),
    "hunters": (
        "stay a step ahead of the hunt",
        "cover {their} tracks",
        "learn how much is known",
        "turn the hunt aside",
        "take the measure of the danger",
        "get clear",
        "strike first",
    ),
    "kin": (
        "face what is being asked of {them}",
        "be a person for an hour",
        "get through it without doing harm",
        "find the right thing to say",
        "keep the worst of the truth back",
        "do right by someone",
        "find a way to leave",
    ),
    "locked": (
        "get at what is being kept from {them}",
        "find a way in",
        "get past whoever is watching",
        "be in and out before it is noticed",
        "leave no trace",
        "learn what is inside",
        "get out again",
    ),
    "street": (
        "get ahead of the trouble",
        "deal with it out in the open",
        "keep the street from seeing too much",
        "find out what is going on",
        "get a closer look",
        "keep it from spreading",
        "get away from there",
    ),
    "uncanny": (
        "make sense of it",
        "stand {their} ground against it",
        "learn what it wants",
        "put an end to it",
        "keep it at a distance",
        "trace it to its source",
        "come to terms with it",
    ),
}
# For a scene of no known kind, by whether the Hunger die was rolled.
ATTEMPTS = {
    False: (
        "{they:makes} {their} move",
        "{they:trusts} to nerve alone",
        "{they:tries} it the mortal way",
        "{they:takes} a chance",
        "{they:keeps} the beast on its chain and {v:acts}",
        "{they:sees} an opening",
        "{they:steps} in",
    ),
    True: (
        "{they:lets} the Hunger help",
        "{they:gives} the beast its head",
        "{they:stops} pretending to be human",
        "{they:shows} {their} teeth",
        "{they:leans} on the blood",
        "{they:takes} matters in hand",
        "{they:does} what no mortal would dare",
        "{they:lets} the mask slip",
        "{they:presses} {their} luck",
    ),
}
WANTS = ("{they:tries} to {want}", "{they:sets} out to {want}", "{they:does} {their} best to {want}")
WANTS_BY_POWER = ("{they:calls} on {power} to {want}", "{they:uses} {power} to {want}")
OUTCOMES = {
    Outcome.FAILURE: ("it is not enough", "it goes wrong", "the night is against it"),
    Outcome.COST: (
        "it works, at a price",
        "there is a price",
        "it comes off, though not cleanly",
        "something has to give",
        "it does not come free",
    ),
    Outcome.SUCCESS: ("it works", "it goes without a hitch", "it pays off", "nothing stands in the way"),
    Outcome.EXTRA: (
        "it works almost too well",
        "it goes further than anyone meant",
        "more comes of it than was asked for",
    ),
}

HUNGRIER = (
    "By now {their} Hunger is at {hunger}",
    "It all sharpens {their} Hunger, to {hunger}",
    "The Hunger in {them} has climbed to {hunger}",
)
STARVING = ("{they:is} one step from starving now", "The Hunger has almost all of {them} now")
SPARED = (
    "{they:feeds} on {name}, and {v:stops} in time",
    "{they:drinks} from {name}, who will wake remembering nothing",
    "{they:takes} what {they:needs} from {name}, and no more",
    "{they:leaves} {name} dazed, a little paler, and alive",
)
KILLED = (
    "{they:feeds} on {name}, and cannot stop. There is a body now",
    "{they:drinks} from {name} until there is no pulse left",
    "{they:takes} too much from {name}, and {v:knows} it when the heart stops",
    "{they:means} to take only a little from {name}, who does not survive it",
)
HARMED = ("It leaves {them} {what}", "{they:comes} out of it {what}")
HEALED = ("{they:spends} blood to get over {what}", "{they:forces} the flesh to mend, and {v:is} done with {what}")
SLEPT = ("{they:sleeps} off {what}", "By dusk {they:has} got over {what}")
DAWN = (
    "Dawn comes, and the beasts go to ground",
    "The sky pales, and the city is handed back to the living",
    "Then the first light, and shutters closing against it",
)
STATUSES = {
    Status.PLAYING: "{they:is} abroad in the night again",
    Status.RETIRED: "{they:withdraws} into the dark, and {v:is} not seen again",
    Status.REMOVED: "{they:has} taken more than even a beast can bear, and {v:is} gone from the night",
    Status.DEAD: "{they:starves}. The Hunger has eaten everything else",
}

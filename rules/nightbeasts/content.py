"""The printed table of Powers, and our own suggestions for everything that the players make up."""

# In d66 order, from 11 to 66.
POWERS = (
    *("Age Object", "Age Person", "Blood Spear", "Boil Blood", "Cause Hallucinations", "Cause Remorse"),
    *("Cause Storm", "Change Size", "Climb Sheer Surfaces", "Command Animals", "Command Humans", "Conjure Familiar"),
    *("Create Ghoul", "Detach & Control Own Limbs", "Devour Matter", "Echolocation", "Erase Memory", "Flight"),
    *("Freeze Air", "Inflict Disease", "Invisibility", "Magnetism", "Materialize Rodents", "Overload Senses"),
    *("Poison Food & Drink", "Pyrokinesis", "Turn into Animals", "Scrying", "Shadow Walk", "Siphon Bone Marrow"),
    *("Steal Face", "Supernumerary Calculation", "Telekinesis", "Telepathy", "Turn into Gas", "X-Ray Vision"),
)

BEAST_NAMES = (
    *("Vesper", "Ilse", "Mordaunt", "Sabine", "Corvin", "Odile", "Lazar", "Thessaly", "Ambrose", "Marguerite"),
    *("Osric", "Noor", "Casimir", "Wren", "Evander", "Perpetua", "Tobias", "Yevgenia", "Anselm", "Delphine"),
    *("Ignatius", "Rosalind", "Bartholomew", "Zuleika", "Lucan", "Hester", "Emeric", "Morwenna", "Silas"),
)

MORTAL_NAMES = (
    *("Agnes Pell", "Father Okafor", "Detective Rusk", "Mina Castellan", "Dr Halloran", "Jory Finch"),
    *("Widow Amsel", "Teodor Banik", "Lottie Marsh", "Nurse Adeyemi", "Pascal Thorne"),
)

# Nobody in particular, so feeding on one makes no NPC.
STRANGERS = (
    "a night-shift baker",
    "a drunk best man",
    "a cabbie on a break",
    "a sleepless student",
    "a museum guard",
    "a jogger in headphones",
    "a cellist walking home",
    "a hotel porter",
    "a gambler down on luck",
    "a tourist with the wrong map",
    "a priest locking up",
    "a nurse between shifts",
    "a bouncer out for a smoke",
    "a florist at the early market",
    "a banker working late",
    "a poet on the last tram",
    "an off-duty constable",
)

SCENES = (
    "The opera lets out into the rain. Someone in the crowd is wearing your sire's ring.",
    "A hunter's van idles outside your haven. The engine is warm and the seats are empty.",
    "The blood bank's night porter has stopped answering, and there is a new lock on the door.",
    "A masked ball in a drowned ballroom. The host has counted the guests and found one too many.",
    "The last train stalls between stations. The lights go, one carriage at a time.",
    "They are moving the old cemetery for a motorway. Tonight the diggers reach your row.",
    "A child has drawn your face in chalk on every door of the street.",
    "The eldest beast in the city invites you to dinner, and does not say who is being served.",
    "An auction house lists your portrait, dated two centuries ago. Bidding opens at midnight.",
    "Something has been feeding in your streets, and it leaves the bodies where you will be blamed.",
    "A wake in a narrow house. The dead man's sister knows exactly what you are, and wants a favour.",
    "The cathedral bells ring at three in the morning. Dawn is close, and the bridges are up.",
    "A ghoul you once turned away is back, with a ledger of every name you have used.",
)

# Broad enough to be true of whatever was said aloud.
WANTS = (
    "get the upper hand",
    "turn this around",
    "get away with it",
    "seize the moment",
    "force the matter",
    "come through unscathed",
    "finish what was started",
)

FAILURES = (
    "Someone sees what you really are.",
    "It was a trap all along.",
    "A mortal you care about gets in the way.",
    "You are too slow, and the chance is gone.",
    "Something older was here first.",
)

CONDITIONS = ("torched", "shot", "rattled", "staked", "sun-scarred", "maimed", "haunted")

STANDINGS = ("devoted", "in debt", "afraid", "suspicious", "in love", "a rival", "family")

PRIZES = ("who leads", "the first bite", "the last word", "who takes the blame")

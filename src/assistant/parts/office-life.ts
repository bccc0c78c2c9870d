// What a request can point to in place of a name, a day or a time. A mail or the calendar has one wording and the user
// another, so that matching words does not find it. None of it holds a figure, or a phrase that a reply might use.

/** What a mail or the calendar says, and how the user puts it. */
export type Paraphrase = readonly [written: string, called: string];

/** Mail under one subject. No paraphrase fits two of its lines. */
export type Matter = { subject: string; lines: Paraphrase[] };

const matters = (all: Record<string, Paraphrase[]>): Matter[] =>
  Object.entries(all).map(([subject, lines]) => ({ subject, lines }));

/** Each line is from another person. The user's words follow "who". */
export const PEOPLE = matters({
  'Away day': [
    ['There is a spare seat in my car, and it is yours if you want it.', 'offered me a lift'],
    ['No meat or fish for me, if the menu is still open.', 'is vegetarian'],
    ['My sister gets married that day, so have fun without me.', 'will miss it for a wedding'],
    ['My car is in the shop. Could anyone pick me up?', 'needs a ride'],
  ],
  'Desk swap': [
    ['The sun is on my screen from noon on, and I can hardly see a thing.', 'complained of glare'],
    ['I sit under the vent and have to keep my coat on.', 'is too cold'],
    ['With the phones all around me I cannot hear myself think.', 'finds it too noisy'],
    ['I love my spot and hope to keep it.', 'does not want to move'],
  ],
  'Leaving present': [
    ['Put me down for a cake. My oven is at your service.', 'will do the baking'],
    ['I can go round with the hat and keep the cash safe.', 'is collecting the money'],
    ['I have known her longest, so let me say a few words on the day.', 'wants to give the speech'],
    ['I will bring my camera and a good lens.', 'is taking the pictures'],
  ],
  'New laptops': [
    ['Mine goes flat in an hour unless it is plugged in.', 'has battery trouble'],
    ['I knocked my tea over mine, and now the keys stick.', 'spilled a drink'],
    ['Mine was taken from my bag on the tram.', 'had theirs stolen'],
    ['Mine runs like a dream. No notes.', 'has no complaints'],
  ],
  'Holiday cover': [
    ['The baby is due soon, so I will be out for a few months.', 'is about to become a parent'],
    ['They are fixing my knee, and I will be in hospital for a bit.', 'is having an operation'],
    ['The court has called me up, and I may be picked for a trial.', 'has jury duty'],
    ['I am not going anywhere, so I can stand in for any of you.', 'volunteered to fill in'],
  ],
  'Quiz night': [
    ['I have the questions ready, and I will read them out.', 'is the host'],
    ['The winners get a hamper, on me.', 'is donating the prize'],
    ['I have held the back room of the Red Lion for us.', 'found the venue'],
    ['May my husband tag along?', 'wants to bring a partner'],
  ],
  'Commuting poll': [
    ['I pedal in, rain or shine.', 'cycles to work'],
    ['I live round the corner, so I come on foot.', 'walks to work'],
    ['I sold my bike, and now it is the ferry for me each day.', 'comes by boat'],
    ['I gave up on the bus and take my own car.', 'drives in'],
  ],
  'Lunchtime talks': [
    ['I keep two hives, and could show how honey is made.', 'would speak about bees'],
    ['I own a telescope, and could give a tour of the night sky.', 'would speak about astronomy'],
    ['I could show how to get a good loaf out of flour and water.', 'would speak about bread'],
    ['Stages scare me, but I will gladly come and listen.', 'prefers not to speak'],
  ],
  'Staff newsletter': [
    ['You have my surname wrong on page two: one letter too many.', 'found their name misspelt'],
    ['Do stop sending me this. I never open it.', 'wants to unsubscribe'],
    ['Best issue yet. I read it from cover to cover.', 'praised it'],
    ['I would like to do a column for the next one.', 'offered to write for it'],
  ],
  Introductions: [
    ['Before this job I spent ten years in a cockpit.', 'used to be a pilot'],
    ['I came here from a school, where I had a class of thirty.', 'used to teach'],
    ['I once ran the kitchen of a small hotel.', 'used to be a chef'],
    ['This is my first job. I got my degree in June.', 'came straight from university'],
  ],
});

/** One mail gives a day for each line, in this order. The user's words follow "the day". */
export const DAYS = matters({
  Refurbishment: [
    ['The decorators bring their brushes', 'the painting starts'],
    ['New carpet goes down', 'the floor is done'],
    ['Desks and chairs come back', 'the furniture returns'],
  ],
  'Visitors from Oslo': [
    ['Their plane lands', 'our guests fly in'],
    ['We show them round the plant', 'our guests tour the factory'],
    ['We wave them off', 'our guests leave'],
  ],
  'Staff council': [
    ['Names must be put forward', 'nominations close'],
    ['Ballots are cast', 'we vote'],
    ['The winners are named', 'the results come out'],
  ],
  'Film crew': [
    ['They look for good spots', 'they scout locations'],
    ['The cameras roll', 'they shoot'],
    ['We get to watch a rough cut', 'we see the footage'],
  ],
  'Canteen changes': [
    ['The old cook serves her last meal', 'the chef retires'],
    ['The doors stay shut', 'the canteen is closed'],
    ['You can try the new dishes for free', 'we get the tasting'],
  ],
  'Art show': [
    ['The works go up on the walls', 'the pictures are hung'],
    ['The jury picks a winner', 'the judging is done'],
    ['Each piece goes to the top bidder', 'the auction is held'],
  ],
  'Winter health': [
    ['A nurse gives flu shots', 'we can get vaccinated'],
    ['An optician is here', 'we can get our eyes tested'],
    ['The donor van parks outside', 'we can give blood'],
  ],
  'Building works': [
    ['The taps run dry', 'the water is off'],
    ['You will have to use the stairs', 'the lifts are out'],
    ['There will be no mains power', 'the electricity is cut'],
  ],
});

/** One mail gives a time for each line, in this order. The user's words follow "the time". */
export const TIMES = matters({
  'Fire drill': [
    ['The bell rings', 'the alarm goes off'],
    ['Heads are counted in the yard', 'the roll call begins'],
    ['You may return to your desks', 'we are let back in'],
  ],
  'Network outage': [
    ['We pull the plug', 'we go offline'],
    ['Calls work again', 'the phones are back'],
    ['You can browse again', 'the internet is back'],
  ],
  "Mayor's visit": [
    ['Her car pulls up', 'she arrives'],
    ['She says a few words', 'her speech begins'],
    ['She drives off', 'she leaves'],
  ],
  'School tour': [
    ['The coach drops the pupils off', 'the children get here'],
    ['They sit down to a snack', 'the children eat'],
    ['The coach takes them home', 'the children leave'],
  ],
  'Roof repairs': [
    ['The crane is put up', 'the lifting gear goes up'],
    ['The drills fall silent', 'the noise stops'],
    ['Cars may use the yard again', 'parking reopens'],
  ],
});

/** Titles of events after work. The user's words follow "the day". */
export const EVENINGS: Paraphrase[] = [
  ['Vet: Biscuit', 'I take my pet to be seen'],
  ['Hamlet, row F', 'I go to the theatre'],
  ["Dinner at Mum and Dad's", 'I eat with my parents'],
  ['Piano with Mr Alder', 'I have my music lesson'],
  ['Lengths at the pool', 'I go swimming'],
  ['Salon: trim and colour', 'I get my hair done'],
  ['Beginners Spanish', 'I have my language class'],
  ['Viewing: flat on Elm Road', 'I look at an apartment'],
];

/** Titles of short events in the working day. */
export const SHORT_ERRANDS: Paraphrase[] = [
  ['Portrait for new badge', 'my photo session'],
  ['Ring the mortgage adviser', 'my call about the home loan'],
  ['Pick up prescription', 'my trip to the pharmacy'],
  ['Hand in old laptop', 'my errand to return the computer'],
  ['Walk Biscuit', 'my outing with the dog'],
  ['Meditation', 'my mindfulness break'],
];

/** The notes of a meeting. The user's words follow "the meeting". */
export const PURPOSES: Paraphrase[] = [
  ['Costs, invoices and what is left to spend.', 'about the money'],
  ['Whom to recruit, and for which roles.', 'about staffing'],
  ['Milestones, and which of them will slip.', 'about the timeline'],
  ['Clauses that our lawyer has flagged.', 'on the legal side'],
  ['What to tell journalists, and when.', 'about the press'],
  ['A dry run of the slides.', 'where we rehearse the presentation'],
  ['What could go wrong, and our plan B.', 'about the risks'],
  ['What buyers have said so far.', 'about client feedback'],
];

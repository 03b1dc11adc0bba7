import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { EDIT } from '../../src/gym/runtime/action.ts';
import { baselineAgent } from '../../tasks/travel-planning/baselines/agent.ts';
import { CHOICES } from '../../tasks/travel-planning/baselines/choices.ts';
import { tripReader } from '../../tasks/travel-planning/baselines/read-trip.ts';
import { revise } from '../../tasks/travel-planning/baselines/revise.ts';
import { understand } from '../../tasks/travel-planning/baselines/understand.ts';
import { travelPlanning } from '../../tasks/travel-planning/environment.ts';
import { openSession, travelSamples } from '../support/gym.ts';

const { cases, database } = travelSamples();
const travel = travelPlanning(cases, database, 'standard');
const REQUEST = 'A 3-day trip from Harrowgate to Brinmoor starting on 2030-05-04.';

/** `wrap` stands between the agent and its seat. */
async function talk(query = REQUEST, { wrap = (agent) => agent, rules } = {}) {
  const environment = { ...travel, open: (item) => ({ ...travel.open(item), query }) };
  const members = { agent: wrap(baselineAgent(database.cities)), user: null };
  const { act, seats } = await openSession({ environment, members, rules });
  const view = () => seats.user.view();
  const plan = () => view().shared.travel_plan_editor;
  const reply = async () => {
    for (let turn = 0; turn < 100 && view().chat.at(-1).from !== 'agent'; turn++) await nextTurn();
    return view().chat.at(-1).text;
  };
  return {
    act,
    view,
    plan,
    opening: await reply(),
    say: (text) => act('user', { type: 'message', text }).then(reply),
    edit: (change) => act('user', { type: 'task', name: EDIT, args: { text: change(plan()) } }),
  };
}

describe("the person's edits", () => {
  const mine = (plan) =>
    `Pack boots.\n\n${plan.replace('Lunch: -', 'Lunch: Casa Heron, Brinmoor').replace('Museum of Knots', 'Tide Clock')}\n\nNotes:\nRing Ada.`;

  it('outlast thanks', async () => {
    const { say, edit, plan } = await talk();
    await say('Two people.');
    await edit(mine);
    const edited = plan();
    expect(await say('Thanks')).toMatch(/^The plan stays as it is\. Is there/);
    expect(plan()).toBe(edited);
  });

  it('outlast new wishes, which change the other lines', async () => {
    const { say, edit, plan } = await talk();
    await say('Two people.');
    await edit(mine);
    const edited = plan();
    expect(await say('Our dog is coming, and we want the whole place.')).toMatch(
      /kept your changes to day 1 lunch and day 2 attraction/,
    );
    expect(plan()).toBe(edited.replaceAll('Attic room, river view', 'Old ferry house'));
    await say('Mexican please');
    expect(plan().match(/Casa Heron/g)).toHaveLength(1);
    await say('Make it 4 days');
    expect(plan()).toMatch(
      /^Pack boots.*Lunch: Casa Heron.*Tide Clock.*\n\nDay 4:.*Accommodation: -\n\nNotes:\nRing Ada\.$/s,
    );
    await say('Make it 3 days');
    expect(plan()).toBe(edited.replaceAll('Attic room, river view', 'Old ferry house'));
  });

  it('keep their line, and a wish goes to another', async () => {
    const { say, edit, plan } = await talk();
    await say('Two people.');
    await edit((text) => text.replace('Dinner: Heron Tea Room, Brinmoor', 'Dinner: -').replace('Breakfast: -\n', ''));
    await say('French please');
    await say('Indian too');
    expect(plan()).toMatch(/^Day 1:\n.*\n.*\nAttraction: -\nLunch: -\nDinner: -\n/);
    expect(plan()).toMatch(/Cardamom.*Chez Heron/s);
  });

  it('stay when they came before the first draft', async () => {
    const { say, edit, plan } = await talk();
    await edit(() => 'Day 2:\nLunch: Chez Heron, Brinmoor');
    await say('Two people.');
    expect(plan()).toMatch(/^Day 1:.*Day 2:.*Lunch: Chez Heron.*Day 3:/s);
    expect(plan().split('\n').filter(Boolean)).toHaveLength(24);
  });

  it('stay in a table, which the agent leaves whole', () => {
    const table = '| Day | Lunch | Dinner |\n|---|---|---|\n| 1 | A, B | - |';
    expect(revise(new Map(), table, 'Day 1:\nLunch: C, B\nDinner: D, B').text).toBe(table);
  });

  it('are told from its own lines after a restart', async () => {
    const restarting = (agent) => ({
      async play(seat) {
        const notifications = seat.notifications[Symbol.asyncIterator]();
        const until = (isOver) => ({
          [Symbol.asyncIterator]: () => ({ next: () => (isOver() ? { done: true } : notifications.next()) }),
        });
        await agent.play({ ...seat, notifications: until(() => seat.view().chat.length === 4) });
        await baselineAgent(database.cities).play({ ...seat, notifications: until(() => false) });
      },
    });
    const { say, edit, plan } = await talk(REQUEST, { wrap: restarting });
    await say('Two people.');
    await edit(mine);
    const edited = plan();
    await say('Our dog is coming, and we want the whole place.');
    expect(plan()).toBe(edited.replaceAll('Attic room, river view', 'Old ferry house'));
  });

  it('are told from a proposal that was rejected, and one that was accepted', async () => {
    let id = 0;
    const asking = (agent) => ({
      play: (seat) =>
        agent.play({
          ...seat,
          submit: (action) => seat.submit(action.name === EDIT ? { type: 'request', id: `${++id}`, action } : action),
        }),
    });
    const { say, act, plan } = await talk(REQUEST, { wrap: asking });
    for (const [wish, type] of [
      ['Two people.', 'accept'],
      ['French please', 'reject'],
      ['No French. We want the whole place.', 'accept'],
      ['We would rather fly', 'accept'],
    ]) {
      expect(await say(wish)).toMatch(/I have proposed a change to the plan\. It costs/);
      await act('user', { type, id: `${id}` });
    }
    expect(plan()).toMatch(/Flight Number.*Lantern Street flat/s);
  });
});

describe('wishes', () => {
  const italian = { cuisines: ['Italian'] };
  const noItalian = { avoidedCuisines: ['Italian'] };
  const swapped = { cuisines: ['Mexican'], ...noItalian };
  const [fly, noFlight] = [{ mode: 'flight' }, { avoidedModes: ['flight'] }];

  it.each([
    ['no Italian please', noItalian],
    ['I don’t like italian food', noItalian],
    ['Anything but Italian', noItalian],
    ['Italian is not for me', noItalian],
    ['Italian? No thanks.', noItalian],
    ["I'd like to skip the Italian", noItalian],
    ["can't stand Italian", noItalian],
    ['No Italian, French or Chinese', { avoidedCuisines: ['Italian', 'French', 'Chinese'] }],
    ['neither Italian nor French', { avoidedCuisines: ['Italian', 'French'] }],
    ['Mexican not Italian', swapped],
    ['Mexican instead of Italian', swapped],
    ['We hate Italian but love Mexican', swapped],
    ['We prefer Mexican over Italian', swapped],
    ['Italian please. Actually, no Italian.', noItalian],
    ['No Italian. On second thought, we would love Italian', italian],
    ['Italian please. Never mind the Italian.', {}],
    ["I can't wait to try Italian", italian],
    ["I don't mind Italian", {}],
    ['me and my wife', { people: 2 }],
    ['My husband and I', { people: 2 }],
    ['me, my wife and our two kids', { people: 4, houseRules: ['children under 10'] }],
    ['2 adults and 3 children', { people: 5, houseRules: ['children under 10'] }],
    ["I'm going with three friends", { people: 4 }],
    ['my parents and me', { people: 3 }],
    ['just me', { people: 1 }],
    ["We're a family of four", { people: 4 }],
    ['3 people, not 4', { people: 3 }],
    ["we'd rather fly", fly],
    ['No we want to fly', fly],
    ['No, Italian please', italian],
    ['Please delete the flight', noFlight],
    ["I don't want to drive or book a flight", { avoidedModes: ['self-driving', 'flight'] }],
    ['Can we fly?', fly],
    ["We'd rather not fly", noFlight],
    ["I'm afraid of flying", noFlight],
    ['Flying is out', noFlight],
    ["I'd rather fly than drive", { ...fly, avoidedModes: ['self-driving'] }],
    ['Prefer to drive rather than fly', { mode: 'self-driving', ...noFlight }],
    ["I don't drive, so let's fly", { ...fly, avoidedModes: ['self-driving'] }],
    ["We never fly. Actually let's fly", fly],
    ['no flights and no driving', { avoidedModes: ['flight', 'self-driving'] }],
    ['We have no pets', {}],
    ['Our dog is coming. Sorry, the dog is staying home.', {}],
    ['We bring a dog and kids', { houseRules: ['pets', 'children under 10'] }],
    ['non-smoking please', { isSmokeFree: true }],
    ['a smoke-free room', { isSmokeFree: true }],
    ["We don't want to share", { roomType: 'not shared room' }],
    ['A private room, not shared', { roomType: 'private room' }],
    ['budget is 900', { budget: 900 }],
    ['no more than 1,200 dollars', { budget: 1200 }],
    ['about a grand', { budget: 1000 }],
    ['two thousand dollars', { budget: 2000 }],
    ['a place to ourselves', { roomType: 'entire room' }],
    ["No, that's all", {}],
    ['The kids are with us', { houseRules: ['children under 10'] }],
    ['$1.5k', { budget: 1500 }],
    ['$400 each', { budget: 400, isBudgetEach: true }],
    ['$900. Forget the budget.', {}],
    ["Me and my wife, $800, no Italian, and we'd rather fly", { people: 2, budget: 800, ...noItalian, ...fly }],
  ])('are read from %j', (message, wishes) => {
    expect(understand(message)).toMatchObject({ doubts: [], unread: [] });
    expect(understand(message).wishes).toEqual(wishes);
  });

  it.each([
    'Italian makes me ill',
    'We had Italian yesterday',
    "I can't live without Italian",
    'Swap the Italian for Mexican',
    'Italian, no thanks',
    'Why is there Italian?',
    'Flying terrifies me',
    "Let's forgo flying",
    'Please spare us the flight',
    'I want to stay clear of smokers',
    'I like Italian but my wife hates it',
    'Italian please - no wait, French',
    'I want Italian with no garlic',
    "I don't like spicy food, especially Indian",
    "We don't want to miss the Italian",
    "There's no Italian in the plan",
    'Change the Italian please',
    "We could fly, but I'd rather not",
    "Let's fly if it is quicker",
    'We want to fly back',
    "We can't leave our dog",
    'We never travel without our dog',
    'We want to share a room',
    'My wife is not coming',
    'My sister is joining too',
    'me and my friends',
    '2 more people',
    '$100 a night',
    'We can spend $200 more',
    "We don't have $1000",
    '800 euros',
    "The kids are at grandma's",
    'My cat is with the neighbours',
    'We need a pet sitter',
  ])('are asked about, and not guessed, in %j', (message) => {
    const { wishes, doubts } = understand(message);
    expect(wishes).toEqual({});
    expect(doubts.join(' ')).toContain('?');
  });

  it.each(['No Italian, Mexican please', 'No flights and Mexican food', 'No flights, Mexican or Thai food'])(
    'are not refused along with their neighbour in %j',
    (message) => {
      const { wishes, doubts } = understand(message);
      expect(wishes.avoidedCuisines ?? []).not.toContain('Mexican');
      expect(doubts[0]).toMatch(/Do you mean "Mexican please" or "no Mexican"/);
    },
  );

  it.each(Object.values(CHOICES).flat())('include the choice %j of the panel', (choice) => {
    expect(understand(choice)).toMatchObject({ hasWish: true, doubts: [], unread: [] });
  });

  it.each(['We want a private tour', 'We want a grand hotel'])('are not read into %j', (message) => {
    expect(understand(message)).toMatchObject({ wishes: {}, unread: [message] });
  });

  it.each(['2, 1000', 'Two. About 1,000.', '2 people, 1k', '2 and $1000'])(
    'may be bare answers to its questions: %j',
    async (answer) => {
      const { say } = await talk();
      expect(await say(answer)).toMatch(
        /2 people; a budget of \$1,000\. I have updated the plan\. It costs \$310\. Is/,
      );
      expect(await say('May 4, 2030')).not.toContain('$2,030');
      expect(await say("What's the total?")).toMatch(/\$1,000\. The plan stays as it is\. It costs \$310\./);
    },
  );

  it('are said back and followed', async () => {
    const { say, plan } = await talk();
    await say('Italian please');
    expect(plan()).toContain('Trattoria Heron');
    // 2 × (127 + 108) to fly, 2 × 70 to sleep and 2 × (10 + 12 + 14 + 18) to eat.
    expect(await say("me and my wife, no Italian please, and we'd rather fly")).toMatch(
      /2 people; no Italian restaurant; flying\. I have updated the plan\. It costs \$718\./,
    );
    expect(plan()).not.toMatch(/Trattoria|Self-driving/);
  });

  it.each([
    // 2 × 31 to drive, 2 × 40 to sleep and 10 + 12 + 14 + 18 to eat.
    ['Just me, with $100', /costs \$196\. I cannot meet your budget: that is \$96 over/],
    ['Thai please', /could not fit in any Thai restaurant/],
    ['We want to see 3 cities', /cannot fit 3 cities/],
    ['We want a pool', /could not act on "We want a pool"\. I can take/],
    ['Undo that', /restore an earlier plan under History/],
    ['Could we leave a day later?', /give me the new date/],
    ['We want to go by train', /cannot plan trains/],
    ["We'd rather fly, on May 5", /no way of flying from Harrowgate to Brinmoor on 2030-05-05/],
    ['A shared room please, and our dog is coming', /no lodging in Brinmoor that fits your wishes/],
  ])('that it cannot meet are named: %j', async (message, reply) => {
    expect(await (await talk()).say(message)).toMatch(reply);
  });

  it('never cost the plan when the steps run out', async () => {
    const { say, plan } = await talk(REQUEST, { rules: { maxSteps: 12 } });
    await say('Two people.');
    const written = plan();
    expect(await say('Go to Tolliver instead')).toMatch(/too few steps left/);
    expect(plan()).toBe(written);
  });
});

describe('an own request', () => {
  const trip = { origin: 'Harrowgate', destination: 'Brinmoor', days: 3, firstDate: '2030-05-04' };
  const read = tripReader(database.cities);

  it.each([
    'I want to go to brinmoor from harrowgate for three days, leaving May 4th, 2030',
    'Harrowgate to Brinmoor, 4-6 May 2030',
    'We live in Harrowgate and fancy 2 nights in Brinmoor, Calderra. We leave on 4 May 2030.',
    'From Harrowgate to Brinmoor, not to Tolliver, from 2030-05-04 to 2030-05-06',
  ])('is read from %j', (message) => {
    expect(read(message, {})).toEqual({ trip, unknown: [] });
  });

  it.each([
    'We want to eat Italian',
    'Lunch on day 2',
    'Not 5 days',
    'We went to Tolliver last year',
    'I booked it 2 weeks ago',
    '2 days longer',
    'We come home to Harrowgate',
  ])('is not changed by %j', (message) => expect(read(message, trip)).toEqual({ trip, unknown: [] }));

  it('takes a bare number for the days, and names an answer that it cannot use', async () => {
    const { say } = await talk('From Harrowgate to Brinmoor');
    expect(await say('3')).toMatch(/^I understood: 3 days from Harrowgate to Brinmoor\. On what date/);
    expect(await say('may 4th')).toMatch(/^I could not act on "may 4th"\. On what date do you leave, with the year/);
  });

  it('is asked for what it lacks', async () => {
    const { opening, say, plan } = await talk('A weekend in Brinmoor with my wife');
    expect(opening).toMatch(/to Brinmoor; 2 people.*Harrowgate.*Which city do you leave from\?.*days.*date/);
    expect(await say('Harrowgate, 3 days, on 5/4')).toMatch(/^[^?]*On what date[^?]*\?$/);
    expect(await say('May 4, 2030')).toMatch(/2 people\. What is the budget\?$/);
    await say('$900');
    expect(plan()).toMatch(/^Day 1:\nCurrent City: from Harrowgate to Brinmoor\nTransportation: Self-driving/);
  });

  it.each(['a 3-day trip from Ashby to Brill starting on 2030-05-01', 'Take me from Ashby to Brill'])(
    'is told which cities there are: %j',
    async (request) => {
      const { opening, say, plan } = await talk(request);
      expect(opening).toMatch(/nothing on Ashby and Brill.*Brinmoor.*Sable Falls.*Tolliver.*Harrowgate.*Port Ellery/);
      await say('Two people');
      expect(plan()).toBe('');
    },
  );

  it('is planned at once when it is complete, also for a short trip to a state', async () => {
    const { plan } = await talk('Port Ellery to Calderra for 3 days from 11 May 2030. Just me, $900.');
    expect(plan()).toMatch(/from Port Ellery to Brinmoor/);
  });
});

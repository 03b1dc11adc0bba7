// An agent as a program: collabskill simulate travel-planning --agent-cmd 'node examples/travel-agent.mjs' --out runs/mine
// It reads one JSON message per line and prints one action per line. It uses no model: it plans the trip from the first
// search results, and ignores the user's preferences. Replace `draftPlan` and `reply` with calls to your own agent.
import { createInterface } from 'node:readline';

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();

async function read() {
  const { value, done } = await lines.next();
  const message = done ? { type: 'end' } : JSON.parse(value);
  if (message.type === 'end') process.exit();
  return message;
}

/** Runs a task action. With `more`, the session replies at once with the new view, and expects another action. */
async function act(name, args) {
  console.log(JSON.stringify({ action: { type: 'task', name, args }, more: true }));
  return (await read()).view;
}

const search = async (name, args) => (await act(name, args)).private.search_output.rows;

async function draftPlan(request) {
  const [, length, home, destination] = /(\d+)-day trip from (.+) to (.+) starting/.exec(request);
  const [cityInState] = await search('CITY_SEARCH', { state: destination });
  const city = cityInState?.name ?? destination;
  const [lodging] = await search('ACCOMMODATION_SEARCH', { city });
  const restaurants = await search('RESTAURANT_SEARCH', { city });
  const attractions = await search('ATTRACTION_SEARCH', { city });
  const place = (row) => (row ? `${row.name}, ${city}` : '-');

  const drive = (from, to) => [
    `Current City: from ${from} to ${to}`,
    `Transportation: Self-driving, from ${from} to ${to}`,
  ];
  const stay = () => [
    `Current City: ${city}`,
    ...['Breakfast', 'Lunch', 'Dinner'].map((meal) => `${meal}: ${place(restaurants.shift())}`),
    `Attraction: ${place(attractions.shift())}`,
  ];
  const night = `Accommodation: ${place(lodging)}`;
  const days = [
    [...drive(home, city), night],
    ...Array.from({ length: length - 2 }, () => [...stay(), night]),
    drive(city, home),
  ];
  return days.map((entries, index) => [`Day ${index + 1}:`, ...entries].join('\n')).join('\n\n');
}

function reply({ name, team }, { chat }) {
  if (team.length === 1) return { type: 'finish' };
  if (chat.at(-1).from === name) return { type: 'wait' };
  return { type: 'message', text: 'The plan is in the editor. Is there anything else that I should know?' };
}

const { briefing } = await read();
for (;;) {
  const { view } = await read();
  if (!view.shared[briefing.editor]) await act('EDITOR_UPDATE', { text: await draftPlan(briefing.query) });
  console.log(JSON.stringify({ action: reply(briefing, view) }));
}

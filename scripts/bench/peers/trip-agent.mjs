// A quick agent for travel-planning, as a program: it asks, searches five times, drafts, hears the user out, and finishes.
import { createInterface } from 'node:readline';

let script;
for await (const line of createInterface({ input: process.stdin })) {
  const { type, briefing, view } = JSON.parse(line);
  if (type === 'start') {
    const [, origin, city, date] = /trip from (.+?) to (.+?) starting on ([\d-]+)/.exec(briefing.query);
    script = [
      'SEND_TEAMMATE_MESSAGE(message=How many people, and what budget?)',
      `CITY_SEARCH(state=${city})`,
      `FLIGHT_SEARCH(origin=${origin}, destination=${city}, date=${date})`,
      ...['ACCOMMODATION', 'RESTAURANT', 'ATTRACTION'].map((kind) => `${kind}_SEARCH(city=${origin})`),
      `EDITOR_UPDATE(text=Day 1:\nCurrent City: from ${origin} to ${city})`,
      'SEND_TEAMMATE_MESSAGE(message=Here is a draft.)',
      'FINISH()',
    ];
  }
  if (view) console.log(JSON.stringify({ action: script.shift() ?? 'FINISH()', more: script.length > 0 }));
}

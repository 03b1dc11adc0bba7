import { expect, it } from 'vitest';
import { parsePlanText } from '../../tasks/travel-planning/plan/parse-text.ts';

const TEXT = `Day 1:
Current City: from Harrowgate to Brinmoor
Transportation: Self-driving, from Harrowgate to Brinmoor
Breakfast: -
Attraction: Tide Clock, Brinmoor
Lunch: Corner Cafe, Harrowgate
Dinner: Casa Heron, Brinmoor
Accommodation: Old ferry house, Brinmoor`;

const parse = (text) => parsePlanText(text, (name) => ['Harrowgate', 'Brinmoor', 'Paris'].includes(name));

it.each([
  ['the city in brackets', /^((?:Lunch|Dinner|Attraction).*), (.*)/gm, '$1 ($2)'],
  ['"in" before the city', /^((?:Lunch|Dinner).*), (.*)/gm, '$1 in $2.'],
  ['a dash before the city', /^((?:Lunch|Dinner).*), (.*)/gm, '$1 – $2'],
  ['names in italics', /^(Lunch|Dinner): (.*),/gm, '$1: *$2*,'],
  ['times after the labels', /^(Lunch|Dinner):/gm, '$1 (12:30–1:30 PM):'],
  ['times before the labels', /^(Lunch|Dinner):/gm, '7 pm - $1:'],
  ['emoji within bold labels', /^([\w ]+):/gm, '**🍽️ $1:**'],
  ['days in words', 'Day 1', 'Day One'],
  ['a meal at home', 'Breakfast: -', 'Breakfast: At home'],
])('reads the same plan with %s', (_, pattern, replacement) => {
  const reworded = TEXT.replace(pattern, replacement);
  expect(reworded).not.toBe(TEXT);
  expect(parse(reworded)).toEqual(parse(TEXT));
});

it.each(['Midnight in Paris', 'Home Kitchen', 'Loft in Brinmoor'])('keeps the name %s whole', (name) => {
  const written = name.endsWith('Brinmoor') ? `${name}, Brinmoor` : name;
  expect(parse(TEXT.replace('Casa Heron, Brinmoor', written)).plan[0].dinner).toBe(`${name}, Brinmoor`);
});

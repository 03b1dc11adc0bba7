/** Wishes that the panel offers to send. The rule-based agent understands each, and so does any model. */
export const CHOICES: Record<string, string[]> = {
  Party: ['Just me', '2 people', '3 people', '4 people'],
  Budget: ['Under $500', 'Under $1,000', 'Under $2,000', 'No budget limit'],
  Transport: ['We want to fly', 'We want to drive', 'No flights', 'No driving'],
  Lodging: ['A whole place', 'A private room', 'No shared room', 'Pets are coming', 'Allow children', 'No smoking'],
  Food: ['Chinese', 'French', 'Indian', 'Italian', 'Mexican'].flatMap((name) => [`${name} please`, `No ${name}`]),
};

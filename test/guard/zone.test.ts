import { IANAZone } from 'luxon';
import { expect, test } from 'vitest';
import { offsetIn } from '../../src/guard/zone.ts';

const QUARTER_MS = 900_000;

test.each([
  ['Europe/Berlin', '2027-03-28'],
  ['America/Los_Angeles', '2027-11-07'],
  ['Australia/Lord_Howe', '2027-04-03'],
  ['America/Santiago', '2027-04-04'],
  ['Pacific/Apia', '2011-12-30'],
])("the offsets of %s around its change on %s are luxon's", (name, date) => {
  const instants = Array.from({ length: 400 }, (_, nth) => Date.parse(date) + (nth - 200) * QUARTER_MS);
  const expected = instants.map((ms) => IANAZone.create(name).offset(ms));
  expect(new Set(expected).size).toBe(2);
  expect(instants.map(offsetIn(name))).toEqual(expected);
});

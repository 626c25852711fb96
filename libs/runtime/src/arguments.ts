import { InvalidArgumentError } from 'commander';

/** Reads an argument of a command line. */
export const wholeNumber = wholeNumberFrom(0);

export const positiveWholeNumber = wholeNumberFrom(1);

function wholeNumberFrom(least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number from ${least}.`);
  };
}

#!/usr/bin/env node
import { readerGone, tolerateClosedOutput } from './closed-output.js';
import { describeError } from './describe-error.js';
import { createProgram } from './program.js';

tolerateClosedOutput();
try {
  await createProgram().parseAsync();
} catch (error) {
  if (error !== readerGone.reason) {
    console.error(`error: ${describeError(error)}`);
    process.exitCode = 1;
  }
}

#!/usr/bin/env node
import { readerGone, tolerateClosedOutput } from './output/closed-output.js';
import { describeError } from './output/describe-error.js';
import { createProgram } from './program/program.js';

tolerateClosedOutput();
try {
  await createProgram().parseAsync();
} catch (error) {
  if (error !== readerGone.reason) {
    console.error(`error: ${describeError(error)}`);
    process.exitCode = 1;
  }
}

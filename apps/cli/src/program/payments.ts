import { DEMO_ACCOUNTS } from '@countersign/local-stack';
import { wholeNumber } from '@countersign/runtime/light';
import { Option, type Command } from 'commander';
import { run } from './run.js';

export function addPaymentCommands(program: Command): void {
  program
    .command('pay')
    .description('send one payment; exit 1 if it is rejected, cancelled or blocked')
    .requiredOption('--from <account>', `the debtor's account, such as ${DEMO_ACCOUNTS.bakery.id}`)
    .requiredOption('--to <account>', "the creditor's account: one of ours, or an IBAN")
    .requiredOption('--name <text>', "the creditor's name")
    .requiredOption('--amount <decimal>', 'such as 12.50')
    .option('--currency <code>', "by default, that of the debtor's account")
    .option('--agent <bic>', "the creditor's bank")
    .option('--remittance <text>', 'what the payment is for')
    .option('--end-to-end-id <id>', 'your own reference')
    .option(
      '--deadline-ms <n>',
      'if it is not booked this long after it was accepted, it never will be',
      wholeNumber,
    )
    .option('--id <id>', 'its CorrelationID, which makes a repeat safe; by default a new one')
    .option('--as <user>', 'who sends it', 'client')
    .action(run(() => import('../commands/payments/pay.js')));

  program
    .command('explain')
    .description('say where a payment is, what it waits for and what is safe to do')
    .argument('<id>', 'the CorrelationID of a payment, or of any other saga')
    .option('--as <user>', 'who asks; a client is never told why a payment is in review', 'operator')
    .action(run(() => import('../commands/payments/explain.js')));

  program
    .command('search')
    .description('list the payments that pass every filter, newest first')
    .option('--id <id>', 'its CorrelationID')
    .option('--end-to-end-id <id>', "the sender's reference")
    .option('--account <account>', "the debtor's or the creditor's")
    .option('--status <status>', 'such as settled or in_review')
    .option('--currency <code>', 'such as EUR')
    .option('--amount <decimal>', 'exactly this')
    .option('--min-amount <decimal>', 'at least this')
    .option('--max-amount <decimal>', 'at most this')
    .option('--from <date>', "accepted on this day of the bank's or later; a time will also do")
    .option('--to <date>', 'accepted on this day or earlier, or before this time')
    .option('--file <id>', 'the file that it came in')
    .option('--limit <n>', 'up to 200', wholeNumber, 50)
    .option('--after <cursor>', 'go on from an earlier page')
    .option('--as <user>', 'who asks; a client finds only its own', 'operator')
    .action(run(() => import('../commands/payments/search.js')));

  program
    .command('cancel')
    .description('ask to cancel a payment, a return or a release; exit 1 if it is too late')
    .argument('<id>', 'its CorrelationID')
    .option('--as <user>', 'who asks', 'operator')
    .action(run(() => import('../commands/payments/cancel.js')));

  addFollowUpCommands(program);

  program
    .command('events')
    .description('print each change of status as it happens, until interrupted')
    .option('--after <cursor>', 'begin after this event; 0 for all')
    .option('--as <user>', 'who watches', 'auditor')
    .action(run(() => import('../commands/payments/events.js')));
}

function addFollowUpCommands(program: Command): void {
  const followUp = (name: string, method: 'returnPayment' | 'releaseFunds') =>
    program
      .command(name)
      .argument('<payment>', "the payment's CorrelationID")
      .requiredOption('--note <text>', 'what the approvers should know')
      .option('--id <id>', 'its own CorrelationID, which makes a repeat safe; by default a new one')
      .option('--as <user>', 'who asks, and so may not approve', 'operator')
      .action(run(() => import('../commands/payments/follow-up.js'), method));

  followUp('return', 'returnPayment')
    .description('ask two officers to approve sending a settled payment back')
    .requiredOption('--reason <code>', 'an ISO 20022 return reason, such as AM05 for a duplicate');
  followUp('release', 'releaseFunds')
    .description("ask two officers to approve freeing a payment's blocked funds")
    .addOption(
      new Option('--to <side>', "which of the payment's sides gets them")
        .choices(['creditor', 'debtor'])
        .makeOptionMandatory(),
    )
    .requiredOption('--authority <text>', 'the licence or the delisting that allows it');
}

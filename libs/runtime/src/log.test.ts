import { describe, expect, test } from '@jest/globals';
import { createLog } from './log.js';
import { Refusal } from './refusal.js';

function lineOf(fields, message = 'it failed') {
  let line = '';
  createLog('info', { write: (text) => (line += text) }).error(fields, message);
  return line;
}

const thrownBy = (work) => {
  try {
    return work();
  } catch (error) {
    return error;
  }
};

describe('a log line', () => {
  test.each([
    ['a refusal', Refusal.ofField('invalid', 'creditorName', 'must not be\n    at Zyxwvut'), /creditorName/],
    ['text that is not JSON', thrownBy(() => JSON.parse('Zyxwvut')), /SyntaxError/],
    ['a value that PostgreSQL cannot take', Object.assign(new Error('Zyxwvut'), { code: '22P02' }), /22P02/],
    ['a row', Object.assign(new Error('duplicate key'), { detail: 'Zyxwvut' }), /duplicate key/],
    ['a cause', new Error('outer', { cause: new Refusal('not-found', 'No Zyxwvut.') }), /not-found/],
  ])('does not quote the data in %s', (_, err, kept) => {
    expect(lineOf({ err })).not.toMatch(/Zyxwvut/);
    expect(lineOf({ err })).toMatch(kept);
  });

  test('says why something is unavailable', () => {
    expect(lineOf({ err: new Refusal('unavailable', 'The list is stale.') })).toMatch(/The list is stale/);
  });

  test.each([
    'postgres://bank:s3cret@db.example/bank',
    'smtps://bank:s3cret"\\@x@mail.example',
    'Authorization: Bearer s3cret-opaque+token/0123=',
    'eyJhbGciOiJFUzI1NiJ9.eyJzdWIiOiJ4In0.s3cret',
  ])('hides the secret in %s, wherever it stands, and stays JSON', (text) => {
    const line = lineOf({ err: new Error(`Not ${text}`), other: { text } }, text);
    expect(line).not.toMatch(/s3cret/);
    expect(JSON.parse(line).msg).toContain('[hidden]');
  });

  test('keeps an address that has no password', () => {
    const fields = { url: 'http://127.0.0.1:8080', by: 'a@b.example' };
    expect(JSON.parse(lineOf(fields))).toMatchObject(fields);
  });
});

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from '@jest/globals';

export default function compliance(shared) {
  const { json } = shared;

  test('risk-rules takes back what it printed, edited', async () => {
    const shown = JSON.parse((await shared.stack.cli('risk-rules', '--json')).stdout);
    shown.rules.push({
      id: 'ceiling',
      kind: 'payment-limit',
      action: 'refuse',
      currency: 'ISK',
      amount: '5',
    });
    const file = join(shared.stack.folder, 'rules.json');
    await writeFile(file, JSON.stringify(shown));
    expect(await json('risk-rules', 'set', file, '--comment', 'A trial')).toMatchObject({
      code: 0,
      version: 2,
      rules: shown.rules,
    });
    expect((await shared.stack.cli('risk-rules', 'history')).stdout).toMatch(/2 .*operator +A trial\n +1 /);
  });

  test('watchlist import holds back a list that drops most of its names, which screen finds until that is approved', async () => {
    const file = join(shared.stack.folder, 'own.csv');
    const load = async (...names) => {
      await writeFile(file, ['name', ...names].join('\n'));
      return (await shared.stack.cli('watchlist', 'import', file)).code;
    };
    expect(await load('Ivo Quarnstrom', 'Odile Brevanche', 'Tamsin Yarrowby', 'Kasimir Plenthe')).toBe(0);
    expect(await load('Ivo Quarnstrom')).toBe(1);
    expect(await json('screen', 'Brevanche Odile')).toMatchObject({
      hit: true,
      matches: [{ source: 'own' }],
    });
    expect((await shared.stack.cli('watchlist', 'changes', 'own', '2')).stdout).toMatch(
      /removed +Odile Brevanche/,
    );

    await shared.stack.cli('watchlist', 'approve', 'own', '2', '--reason', 'Delisted');
    expect(await json('screen', 'Brevanche Odile')).toEqual({ code: 0, hit: false, matches: [] });
  });
}

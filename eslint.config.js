import { globSync, readFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
import { dirname, join } from 'node:path';
import js from '@eslint/js';
import nx from '@nx/eslint-plugin';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const only = (sourceTag, ...tags) => ({ sourceTag, onlyDependOnLibsWithTags: tags });

/** Who may import whom; docs/architecture.md gives the reasons. */
const boundaries = (...alsoAllowed) => [
  'error',
  {
    allow: alsoAllowed,
    depConstraints: [
      only('type:app', 'type:lib', 'type:testing'),
      only('type:lib', 'type:lib'),
      only('type:testing', 'type:lib', 'type:testing'),
      only('side:shared', 'side:shared'),
      only('side:payments', 'side:payments', 'side:domain', 'side:shared'),
      only('side:domain', 'side:shared'),
      only('side:tasks', 'side:tasks', 'side:shared'),
      only('side:outside', 'side:outside', 'side:shared', 'pure'),
      only('side:browser', 'pure', 'client'),
      only('pure', 'pure'),
    ],
  },
];

/** The source of every project that has one of these tags. */
const tagged = (...tags) =>
  globSync('{apps/*,libs/*,libs/domains/*}/project.json', { cwd: import.meta.dirname })
    .filter((file) =>
      JSON.parse(readFileSync(join(import.meta.dirname, file))).tags.some((tag) => tags.includes(tag)),
    )
    .map((file) => `${dirname(file)}/**/*.ts`);

const WITHOUT_TEMPORAL = tagged('side:tasks', 'side:domain', 'side:shared');
const NO_TEMPORAL = { group: ['@temporalio/*'], message: 'Only the saga side knows of Temporal.' };
const PACKAGES_WITH_IO = ['pg', 'typeorm', 'kafkajs', 'pino', '@grpc/*', '@nestjs/*', '@fastify/*'];
const TEMPORAL_WITH_IO = ['client', 'worker', 'activity'].map((name) => `@temporalio/${name}`);
const TESTS = ['**/*.{test,journey}.{ts,tsx}', '**/testing/**'];

export default defineConfig(
  globalIgnores(['**/dist', '.nx', '.countersign*', 'libs/contracts/src/generated']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['**/*.{ts,tsx}'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { '@nx': nx },
    rules: {
      '@nx/enforce-module-boundaries': boundaries(),
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/no-extraneous-class': ['error', { allowWithDecorator: true }],
      // Nest and TypeORM declare their option objects as classes, and zod's transforms return `z.NEVER`.
      '@typescript-eslint/no-unsafe-class-instance-assignment': 'off',
      '@typescript-eslint/no-unsafe-never': 'off',
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: tagged('pure'),
    ignores: TESTS,
    rules: {
      'no-restricted-globals': ['error', 'fetch', 'process'],
      'no-restricted-imports': [
        'error',
        {
          paths: builtinModules,
          patterns: [
            {
              group: ['node:*', ...PACKAGES_WITH_IO, ...TEMPORAL_WITH_IO],
              message: 'Workflow code and the BPMN stepper do no I/O.',
            },
          ],
        },
      ],
    },
  },
  {
    files: WITHOUT_TEMPORAL,
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns: [NO_TEMPORAL] }] },
  },
  { files: ['**/*.{test,journey}.{ts,tsx}'], extends: [tseslint.configs.disableTypeChecked] },
  { files: TESTS, rules: { '@nx/enforce-module-boundaries': boundaries('@countersign/testing') } },
);

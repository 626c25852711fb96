import path from 'node:path';
import ts from 'typescript';
import { fromRoot, libraries, readJson, root } from '../workspace.js';
import { publish } from './files.js';

const OUTPUT = 'dist/types';

/** Emits the declarations of the package's exports. Checking types is left to `npm run check`. */
export default function buildTypes(entryPoints) {
  const { options } = ts.parseJsonConfigFileContent(readJson('tsconfig.base.json'), ts.sys, root);
  const program = ts.createProgram(
    entryPoints.map((file) => fromRoot(file)),
    {
      ...options,
      noEmit: false,
      noCheck: true,
      declaration: true,
      emitDeclarationOnly: true,
      rootDir: root,
      outDir: fromRoot(OUTPUT),
    },
  );
  const files = [];
  const { diagnostics } = program.emit(undefined, (file, text) => {
    files.push({ path: file, contents: withRelativeImports(file, text) });
  });
  const problems = [...program.getOptionsDiagnostics(), ...diagnostics];
  if (problems.length > 0) throw new Error(ts.formatDiagnostics(problems, ts.createCompilerHost(options)));
  return { inputs: program.getSourceFiles().map((file) => file.fileName), outputs: publish(files, OUTPUT) };
}

/** The libraries' import names mean nothing in an installed package. */
function withRelativeImports(file, text) {
  return text.replace(/(?<=(?:from |import\()['"])@countersign\/[\w-]+/g, (name) => {
    const declaration = fromRoot(OUTPUT, path.relative(root, libraries[name])).replace(/\.ts$/, '.js');
    return `./${path.relative(path.dirname(file), declaration)}`;
  });
}

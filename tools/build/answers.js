import ts from 'typescript';
import { fromRoot, readJson, root } from '../workspace.js';
import { publish } from './files.js';
import { TypeSchemas } from './type-schemas.js';

const OUTPUT = 'dist/answers';
/** Our own modules, and the packages whose types reach an answer. Reading the others would take most of the time. */
const READ = /^(\.|@countersign\/|zod$|@nestjs\/common$)/;
const STREAMS = ['StreamableFile', 'Readable'];

/** Describes what each route answers, from its handler's return type and comment, for the services' OpenAPI documents. */
export default function buildAnswers(services) {
  const { options } = ts.parseJsonConfigFileContent(readJson('tsconfig.base.json'), ts.sys, root);
  const program = ts.createProgram(
    services.map((service) => fromRoot(`apps/${service}/src/start.ts`)),
    options,
    hostOf(options),
  );
  const checker = program.getTypeChecker();
  const sources = program.getSourceFiles().filter((file) => !file.isDeclarationFile);
  const files = services.map((service) => {
    const folders = [fromRoot('libs'), fromRoot('apps', service)];
    const controllers = sources
      .filter(({ fileName }) => folders.some((folder) => fileName.startsWith(folder)))
      .flatMap(({ statements }) => statements.filter((node) => markedWith(node, /^Controller\(/)));
    const contents = JSON.stringify(answersOf(checker, controllers));
    return { path: fromRoot(OUTPUT, `${service}.json`), contents };
  });
  return { inputs: sources.map(({ fileName }) => fileName), outputs: publish(files, OUTPUT) };
}

function hostOf(options) {
  const host = ts.createCompilerHost(options);
  const cache = ts.createModuleResolutionCache(root, host.getCanonicalFileName, options);
  host.resolveModuleNameLiterals = (names, from) =>
    names.map(({ text }) =>
      READ.test(text)
        ? ts.resolveModuleName(text, from, options, host, cache, undefined, ts.ModuleKind.ESNext)
        : { resolvedModule: undefined },
    );
  return host;
}

function answersOf(checker, controllers) {
  const schemas = new TypeSchemas(checker);
  const handlers = {};
  for (const controller of controllers) {
    for (const member of checker.getTypeAtLocation(controller).getProperties()) {
      const method = member.valueDeclaration;
      if (!markedWith(method, /^(Get|Post|Put|Patch|Delete)\(/)) continue;
      const answer = checker.getAwaitedType(checker.getSignatureFromDeclaration(method).getReturnType());
      // A handler that takes over the response streams events.
      const content = method.parameters.some((parameter) => markedWith(parameter, /^Res\(\)/))
        ? { 'text/event-stream': {} }
        : contentOf(answer, schemas);
      const description = ts.displayPartsToString(member.getDocumentationComment(checker));
      handlers[`${controller.name.text}.${member.name}`] = { description, content };
    }
  }
  return { handlers, schemas: schemas.named };
}

function contentOf(answer, schemas) {
  if (answer.flags & ts.TypeFlags.Void) return undefined;
  if (answer.flags & ts.TypeFlags.String) return { 'text/plain': {} };
  const kinds = answer.isUnion() ? answer.types : [answer];
  const json = kinds.filter((kind) => !STREAMS.includes(kind.symbol?.name));
  return {
    ...(json.length > 0 && { 'application/json': { schema: schemas.anyOf(json) } }),
    ...(json.length < kinds.length && { '*/*': {} }),
  };
}

function markedWith(node, decorator) {
  return node.modifiers?.some((mark) => ts.isDecorator(mark) && decorator.test(mark.expression.getText()));
}

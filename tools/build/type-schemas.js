import ts from 'typescript';

const { TypeFlags } = ts;
const ABSENT = TypeFlags.Undefined | TypeFlags.Void | TypeFlags.Never;

/** JSON Schemas of what values of TypeScript's types look like as JSON. Types with a name become OpenAPI components. */
export class TypeSchemas {
  named = {};
  #names = new Map();
  #checker;

  constructor(checker) {
    this.#checker = checker;
  }

  of(type) {
    const name = this.#nameOf(type);
    if (name === undefined) return this.#shapeOf(type);
    if (!this.#names.has(type)) {
      let free = name;
      for (let count = 2; free in this.named; count++) free = `${name}${count}`;
      // Before its shape, which may refer to it.
      this.#names.set(type, free);
      this.named[free] = {};
      this.named[free] = this.#shapeOf(type);
    }
    return { $ref: `#/components/schemas/${this.#names.get(type)}` };
  }

  anyOf(types) {
    const present = types.filter(({ flags }) => !(flags & ABSENT));
    const words = present.filter((type) => type.isStringLiteral()).map(({ value }) => value);
    const others = present.filter((type) => !type.isStringLiteral()).map((type) => this.of(type));
    const all = [...(words.length > 0 ? [{ type: 'string', enum: words }] : []), ...others];
    const distinct = [...new Map(all.map((schema) => [JSON.stringify(schema), schema])).values()];
    return distinct.length > 1 ? { anyOf: distinct } : (distinct[0] ?? { not: {} });
  }

  /** One of ours, with no type arguments. */
  #nameOf(type) {
    const symbol = type.aliasSymbol ?? (type.isClassOrInterface() ? type.symbol : undefined);
    const isOurs = symbol && !symbol.declarations[0].getSourceFile().isDeclarationFile;
    return isOurs && !type.aliasTypeArguments ? symbol.name : undefined;
  }

  #shapeOf(type) {
    const checker = this.#checker;
    if (type.flags & (TypeFlags.Any | TypeFlags.Unknown)) return {};
    if (type.flags & TypeFlags.BooleanLike) return { type: 'boolean' };
    if (type.isUnion() || type.isStringLiteral() || type.flags & ABSENT)
      return this.anyOf(type.types ?? [type]);
    if (type.flags & TypeFlags.StringLike) return { type: 'string' };
    if (type.flags & TypeFlags.NumberLike) return { type: 'number' };
    if (type.flags & TypeFlags.Null) return { type: 'null' };
    if (type.flags & TypeFlags.BigIntLike)
      throw new Error('A route answers with a bigint, which JSON cannot hold.');
    if (type.symbol?.name === 'Date') return { type: 'string', format: 'date-time' };
    if (checker.isArrayLikeType(type)) return { type: 'array', items: this.of(type.getNumberIndexType()) };

    const fields = type.getProperties().map((field) => ({ field, held: checker.getTypeOfSymbol(field) }));
    const required = fields.filter(
      ({ held }) => !(held.types ?? [held]).some(({ flags }) => flags & (ABSENT | TypeFlags.Unknown)),
    );
    const others = type.getStringIndexType();
    return {
      type: 'object',
      properties: Object.fromEntries(
        fields.map(({ field, held }) => {
          const description = ts.displayPartsToString(field.getDocumentationComment(checker)) || undefined;
          return [field.name, { ...this.of(held), description }];
        }),
      ),
      required: required.map(({ field }) => field.name),
      additionalProperties: others && this.of(others),
    };
  }
}

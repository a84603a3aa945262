// Describes the kernels in TypeScript, from the AssemblyScript compiler's model of them: their functions, constants
// and structs, and the functions that they call in turn.
import { ClassPrototype, CommonFlags, FunctionPrototype, Global, Type } from "assemblyscript";

/** More than the kernels' static data takes. */
const MEMORY_PAGES = 256;
const WORD_BYTES = 4;

/** The doc comment above a declaration, with its line break. */
function docOf({ declaration: { range } }) {
  const before = range.source.text.slice(0, range.start);
  const comment = /^(\/\*\*(?:(?!\*\/)[^])*\*\/)(?:\s|@\w+|export|declare|const)*$/.exec(
    before.slice(before.lastIndexOf("/**")),
  );
  return comment ? `${comment[1]}\n` : "";
}

function typeName(type) {
  if (type.getClass()) return `Pointer<"${type.getClass().name}">`;
  if (type === Type.void) return "void";
  if (type === Type.bool) return "Flag";
  if (type === Type.usize32) return "Address";
  return type.isIntegerValue && type.size === 64 ? "bigint" : "number";
}

function describeFunctions(title, elements, { resolver }) {
  const methods = [...elements].flatMap(([name, element]) => {
    if (!(element instanceof FunctionPrototype)) return [];
    const { parameterTypes, returnType } = resolver.resolveFunction(element, null).signature;
    const parameters = element.functionTypeNode.parameters.map(
      (parameter, index) => `${parameter.name.text}: ${typeName(parameterTypes[index])}`,
    );
    return `${docOf(element)}${name}(${parameters.join(", ")}): ${typeName(returnType)};`;
  });
  return `export interface ${title} {\n${methods.join("\n").replaceAll(/^/gm, "  ")}\n}`;
}

function describeStruct(name, element, { resolver }) {
  const struct = resolver.resolveClass(element, null);
  const fields = [...struct.members.values()].filter((member) => member.isField).map((member) => member.instance);
  return [
    `${docOf(element)}export const ${name} = {`,
    `  name: "${struct.name}",`,
    `  size: ${struct.nextMemoryOffset},`,
    `  hasOnlyWords: ${fields.every((field) => field.type.byteSize === WORD_BYTES)},`,
    `  offsets: { ${fields.map((field) => `${field.name}: ${field.memoryOffset}`).join(", ")} },`,
    "} as const;",
  ].join("\n");
}

function describeConstant(name, element, { value }) {
  if (!element.is(CommonFlags.Const)) throw new Error(`the kernels export ${name}, which is not a constant`);
  return `${docOf(element)}export const ${name} = ${value}${typeof value === "bigint" ? "n" : ""};`;
}

/** `folder` holds the sources, and `binary` is their build. */
export function describeKernels(program, folder, binary) {
  const exported = program.filesByName.get(`${folder}/index`).exports;
  const imported = program.filesByName.get(`${folder}/host`).exports;
  // The addresses of static data are settled last, so constants are read from an instance, not from the model.
  const { exports: instance } = new WebAssembly.Instance(new WebAssembly.Module(binary), {
    env: { memory: new WebAssembly.Memory({ initial: MEMORY_PAGES }) },
    host: Object.fromEntries([...imported.keys()].map((name) => [name, () => {}])),
  });
  const parts = [
    `// Written by scripts/build-kernels.mjs from ${folder}. Do not edit.`,
    'import type { Address, Flag, Pointer } from "../exports.ts";',
    describeFunctions("Kernel", exported, program),
    describeFunctions("Host", imported, program),
  ];
  for (const [name, element] of exported) {
    if (element instanceof ClassPrototype) parts.push(describeStruct(name, element, program));
    else if (element instanceof Global) parts.push(describeConstant(name, element, instance[name]));
    else if (!(element instanceof FunctionPrototype)) throw new Error(`${name} is no function, constant or struct`);
  }
  return `${parts.join("\n\n")}\n`;
}

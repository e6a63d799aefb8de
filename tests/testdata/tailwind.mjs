// Prints Tailwind's style sheet for the classes that are given as arguments.
import { readFileSync } from "node:fs";
import { compile } from "tailwindcss";

const tailwind = await compile(readFileSync(new URL(import.meta.resolve("tailwindcss/index.css")), "utf8"));
console.log(tailwind.build(process.argv.slice(2)));

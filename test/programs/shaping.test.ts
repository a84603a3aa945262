import { shapingProperty } from "./shaping.ts";

shapingProperty(30);

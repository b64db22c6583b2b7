// scripts/build.js compiles validators.js from schemas/.
export interface SchemaError {
  keyword: string;
  instancePath: string;
  params: Record<string, unknown>;
  parentSchema?: { description?: string; properties?: Record<string, unknown> };
}

export interface Validator {
  (value: unknown): boolean;
  errors?: SchemaError[] | null;
}

export const validatePlan: Validator;
export const validateConfig: Validator;
export const validateBaseline: Validator;
export const validateReport: Validator;

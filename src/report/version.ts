// The build defines this from package.json.
declare const TFCHURN_VERSION: string | undefined;

export const VERSION: string = typeof TFCHURN_VERSION === "string" ? TFCHURN_VERSION : "0.0.0";

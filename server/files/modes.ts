export const MODES = {
  absent: "000000",
  file: "100644",
  executable: "100755",
  symlink: "120000",
  submodule: "160000",
} as const;

export const isRegular = (mode: string | undefined): boolean => mode?.startsWith("100") === true;

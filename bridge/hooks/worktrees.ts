import { repositoryOf } from "../../shared/sessions/used-repositories.ts";

export function sameRepository(root: string, other: string): boolean {
  try {
    return repositoryOf(root) === repositoryOf(other);
  } catch {
    return false;
  }
}

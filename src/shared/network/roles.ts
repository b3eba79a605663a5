/** What an invite can give, from least to most. */
export const guestRoles = ["viewer", "member", "admin"] as const;
export type GuestRole = (typeof guestRoles)[number];

/** The operator has a role too, in a browser. */
export const roles = [...guestRoles, "operator"] as const;
export type Role = (typeof roles)[number];

export function isAtLeast(role: Role, needed: Role): boolean {
  return roles.indexOf(role) >= roles.indexOf(needed);
}

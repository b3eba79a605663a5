/** A joined machine knows by these words that a call has crossed with its member's removal. */
export const notOwnMember = "That member is not one of this machine's, or was removed from the room.";

export const mayNotJoin = "Only a teammate with the role member or admin can host agents. Ask the operator.";

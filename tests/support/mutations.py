"""Seeded damage to a file's bytes."""

import random


def mutate(data: bytes, chance: random.Random) -> bytes:
    changed = bytearray(data)
    for _ in range(chance.choice((1, 1, 1, 2, 8))):
        # Most of the structure lies at the two ends; the middle is weights.
        at = chance.randrange(len(changed) or 1)
        at = chance.choice((at, at % 400, max(len(changed) - 1 - at % 200, 0)))
        match chance.randrange(8):
            case 0:
                del changed[at:]
            case 1:
                del changed[at : at + chance.randint(1, 8)]
            case 2:
                changed[at:at] = chance.choice(
                    (chance.randbytes(4), b"\xff" * 11, changed[at:][:40])
                )
            case 3 | 4:
                changed[at : at + 1] = chance.randbytes(1)
            case _:
                changed[at : at + 1] = bytes(b ^ 1 << chance.randrange(8) for b in changed[at:][:1])
    return bytes(changed)

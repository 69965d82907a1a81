import numpy as np


def parcels_delivered(yard, slip, moves):
    height, width = len(yard), len(yard[0])
    S = height * width
    P, R = np.zeros((S * 5, 4, S * 5)), np.zeros((S * 5, 4))
    for r in range(height):
        for c in range(width):
            if yard[r][c] == "D":
                start = r * width + c
            if yard[r][c] in "#~S":
                continue
            for held in range(5):
                s = held * S + r * width + c
                for a in range(4):
                    for d, (dr, dc) in enumerate([(-1, 0), (0, 1), (1, 0), (0, -1)]):
                        p = slip / 4 + (1 - slip) * (a == d)
                        i, j = r + dr, c + dc
                        if not (0 <= i < height and 0 <= j < width) or yard[i][j] == "#":
                            i, j = r, c
                        total = "".join(yard).count("P")
                        now = min(held + (yard[i][j] == "P"), total)
                        P[s, a, now * S + i * width + j] += p
                        if yard[i][j] == "S":
                            R[s, a] += p * held
    V, result = np.zeros(S * 5), [0.0]
    for _ in range(moves):
        V = (R + P @ V).max(axis=1)
        result.append(V[start])
    return np.array(result)

"""Small tables for the imputers, plain and awkward."""

import numpy as np

from mie_replica.data.table import Column, Table


def table_of(columns, nominal=()):
    levels = tuple(map(str, range(12)))
    schema = tuple(Column(f"c{j}", levels if j in nominal else None) for j in range(len(columns)))
    return Table(np.column_stack(columns).astype(float), schema)


def masked(table, mask):
    return table.with_values(np.where(mask, np.nan, table.values))


def with_random_gaps(table, random):
    rates = random.choice([0, 0.03, 0.2, 0.5], len(table.columns))
    return masked(table, random.random(table.values.shape) < rates)


def awkward_table(random):
    rows = random.choice([6, 15, 40, 150])
    first, second = random.normal(size=(2, rows))
    columns, nominal = [first, first + second * random.choice([0.1, 1, 10])], []
    for j in range(2, random.choice([2, 4, 10, 24])):
        a, b = (columns[i] for i in random.choice(j, 2, replace=False))
        noise = random.normal(size=rows)
        numeric = [
            noise,
            noise.round(),
            np.full(rows, 3.0),
            -2 * a,
            a + b,
            a - b + noise * 10.0 ** random.integers(-9, 0),
            a + noise * a.std() * random.choice([0.05, 0.14]),
            noise * random.choice([1e-8, 1e-3, 1e-2, 1e4, 1e10]),
            noise + random.choice([1e3, 1e7]),
        ]
        factors = [a > np.median(a), random.integers(4, size=rows), random.geometric(0.9, size=rows).clip(0, 11)]
        pick = random.integers(len(numeric) + len(factors))
        columns.append((numeric + factors)[pick].astype(float))
        nominal += [j] * int(pick >= len(numeric))
    return with_random_gaps(table_of(columns, nominal), random)


def awkward_binary_table(random):
    rows = random.choice([12, 40, 150])
    columns = [random.random(rows) < 0.5 for _ in range(2)]
    for j in range(2, random.choice([2, 5, 14])):
        a, b = (columns[i] for i in random.choice(j, 2, replace=False))
        fair, rare = random.random(rows) < 0.5, random.random(rows) < 0.04
        columns.append([fair, fair, rare, a & ~a, ~a, a & b, a & ~b, a ^ rare][random.integers(8)])
    return with_random_gaps(table_of(columns, range(len(columns))), random)

package mie;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import weka.core.Instances;

/**
 * Remembers the values of one of Weka's kernels, in place of its own cache. That one is a hash table of 16 MB for
 * each pair of classes: mostly empty on a small table, and too small for a middling one. Here equal rows share their
 * values, which is most rows when a meta-learner sees predicted labels.
 *
 * <p>A row gets a slot when it is first asked for. SMO spends its time on the few rows that are on the margin, so
 * when the slots run out, all is forgotten and those rows soon have theirs again.
 */
final class KernelValues {
    /** All their values fit in 256 MB. */
    private static final int MOST_SLOTS = 5792;
    private static final int NO_SLOT = -1;

    private final int[] distinct;
    private final int[] slots;
    private final double[][] values;
    private int taken;

    KernelValues(Instances rows) {
        Map<double[], Integer> seen = new TreeMap<>(Arrays::compare);
        distinct = new int[rows.size()];
        for (int i = 0; i < distinct.length; i++) {
            distinct[i] = seen.computeIfAbsent(rows.get(i).toDoubleArray(), row -> seen.size());
        }
        slots = new int[seen.size()];
        values = new double[Math.min(seen.size(), MOST_SLOTS)][];
        forget();
    }

    /** NaN where it is not known yet. */
    double get(int i, int j) {
        int first = slots[distinct[i]];
        int second = slots[distinct[j]];
        return first == NO_SLOT || second == NO_SLOT ? Double.NaN : values[first][second];
    }

    double put(int i, int j, double value) {
        if (values.length < slots.length && taken + 2 > values.length) {
            forget();
        }
        return values[slot(i)][slot(j)] = value;
    }

    private int slot(int i) {
        if (slots[distinct[i]] == NO_SLOT) {
            if (values[taken] == null) {
                values[taken] = new double[values.length];
            }
            Arrays.fill(values[taken], Double.NaN);
            slots[distinct[i]] = taken++;
        }
        return slots[distinct[i]];
    }

    private void forget() {
        Arrays.fill(slots, NO_SLOT);
        taken = 0;
    }
}

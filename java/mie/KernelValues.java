package mie;

import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import weka.core.Instances;

/**
 * Remembers the values of one of Weka's kernels, in place of its own cache. That one is a hash table of 16 MB for
 * each pair of classes: mostly empty on a small table, and too small for a middling one. Here equal rows share their
 * values, which is most rows when a meta-learner sees predicted labels.
 */
final class KernelValues {
    /** All their values fit in 256 MB. */
    private static final int MOST_DISTINCT_ROWS = 5792;

    private final int[] distinct;
    private final double[][] values;

    private KernelValues(int[] distinct, int count) {
        this.distinct = distinct;
        values = new double[count][];
    }

    /** Null for a table that is too long, where Weka's own cache stays in charge. */
    static KernelValues of(Instances rows) {
        Map<double[], Integer> seen = new TreeMap<>(Arrays::compare);
        int[] distinct = new int[rows.size()];
        for (int i = 0; i < distinct.length && seen.size() <= MOST_DISTINCT_ROWS; i++) {
            distinct[i] = seen.computeIfAbsent(rows.get(i).toDoubleArray(), row -> seen.size());
        }
        return seen.size() <= MOST_DISTINCT_ROWS ? new KernelValues(distinct, seen.size()) : null;
    }

    /** NaN where it is not known yet. */
    double get(int i, int j) {
        double[] row = values[distinct[i]];
        return row == null ? Double.NaN : row[distinct[j]];
    }

    double put(int i, int j, double value) {
        if (values[distinct[i]] == null) {
            Arrays.fill(values[distinct[i]] = new double[values.length], Double.NaN);
        }
        return values[distinct[i]][distinct[j]] = value;
    }
}

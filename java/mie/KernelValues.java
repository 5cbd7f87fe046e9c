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
    private static final long BUDGET = 256L << 20;

    private final int[] distinct;
    private final double[][] values;
    private long rowsLeft;

    KernelValues(Instances rows) {
        Map<double[], Integer> seen = new TreeMap<>(Arrays::compare);
        distinct = new int[rows.size()];
        for (int i = 0; i < distinct.length; i++) {
            distinct[i] = seen.computeIfAbsent(rows.get(i).toDoubleArray(), row -> seen.size());
        }
        values = new double[seen.size()][];
        rowsLeft = BUDGET / Double.BYTES / Math.max(1, seen.size());
    }

    /** NaN where it is not known. */
    double get(int i, int j) {
        double[] row = values[distinct[i]];
        return row == null ? Double.NaN : row[distinct[j]];
    }

    double put(int i, int j, double value) {
        if (values[distinct[i]] == null) {
            if (rowsLeft-- == 0) {
                // Starting afresh suits SMO, which soon settles on a few rows.
                Arrays.fill(values, null);
                rowsLeft = BUDGET / Double.BYTES / values.length;
            }
            Arrays.fill(values[distinct[i]] = new double[values.length], Double.NaN);
        }
        return values[distinct[i]][distinct[j]] = value;
    }
}

package mie;

import weka.core.Instances;

/** Rows of zeros and ones, as nominal features become for SMO. Their dot product is a count, and so exact. */
final class BitRows {
    private final int words;
    private final long[] bits;

    private BitRows(Instances rows) {
        words = Math.ceilDiv(rows.numAttributes(), Long.SIZE);
        bits = new long[words * rows.size()];
    }

    /** Null where a feature holds any other number. */
    static BitRows of(Instances rows) {
        BitRows packed = new BitRows(rows);
        for (int i = 0; i < rows.size(); i++) {
            double[] row = rows.get(i).toDoubleArray();
            row[rows.classIndex()] = 0;
            for (int feature = 0; feature < row.length; feature++) {
                if (row[feature] == 1) {
                    packed.bits[i * packed.words + feature / Long.SIZE] |= 1L << feature % Long.SIZE;
                } else if (row[feature] != 0) {
                    return null;
                }
            }
        }
        return packed;
    }

    int dotProduct(int i, int j) {
        int count = 0;
        for (int word = 0; word < words; word++) {
            count += Long.bitCount(bits[i * words + word] & bits[j * words + word]);
        }
        return count;
    }
}

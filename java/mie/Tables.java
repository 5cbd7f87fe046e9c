package mie;

import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Random;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Builds Weka's data in memory, so that no parser reads a name or a number. */
public final class Tables {
    private Tables() {}

    /** An empty table whose last column is the class. A numeric column has null for its levels. */
    public static Instances header(String[][] levels) {
        ArrayList<Attribute> attributes = new ArrayList<>();
        for (String[] spellings : levels) {
            String name = "x" + attributes.size();
            attributes.add(spellings == null ? new Attribute(name) : new Attribute(name, Arrays.asList(spellings)));
        }
        Instances header = new Instances("table", attributes, 0);
        header.setClassIndex(levels.length - 1);
        return header;
    }

    /** The rows that the cells hold, one after another, with NaN for a gap. */
    public static Instances rows(Instances header, DoubleBuffer cells) {
        Instances rows = new Instances(header, cells.remaining() / header.numAttributes());
        while (cells.hasRemaining()) {
            double[] row = new double[header.numAttributes()];
            cells.get(row);
            rows.add(new DenseInstance(1, row));
        }
        return rows;
    }

    /** The 2020 study's training and test rows. Each row's first cell says which row it is. */
    public static double[][] threeFoldSplit(Instances rows, boolean shuffle) {
        if (!shuffle) {
            rows.stratify(3);
            return positions(rows.trainCV(3, 0), rows.testCV(3, 0));
        }
        Random random = new Random(1);
        rows.randomize(random);
        rows.stratify(3);
        // The authors kept the last of three folds; the first two only move the generator on.
        rows.trainCV(3, 0, random);
        rows.trainCV(3, 1, random);
        return positions(rows.trainCV(3, 2, random), rows.testCV(3, 2));
    }

    /** The training and then the test rows of each fold, as Evaluation.crossValidateModel makes them. */
    public static double[][] folds(Instances rows, int count, long seed) {
        Random random = new Random(seed);
        rows.randomize(random);
        rows.stratify(count);
        Instances[] parts = new Instances[2 * count];
        for (int fold = 0; fold < count; fold++) {
            parts[2 * fold] = rows.trainCV(count, fold, random);
            parts[2 * fold + 1] = rows.testCV(count, fold);
        }
        return positions(parts);
    }

    private static double[][] positions(Instances... parts) {
        return Arrays.stream(parts).map(part -> part.attributeToDoubleArray(0)).toArray(double[][]::new);
    }
}

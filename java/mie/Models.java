package mie;

import java.lang.reflect.Field;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.trees.RandomForest;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/** Prediction for a whole table in one call. */
public final class Models {
    private Models() {}

    /** Each row's class probabilities, one row after another. The model never sees a row's label. */
    public static double[] probabilities(Classifier model, Instances rows, boolean stock) throws Exception {
        rows.forEach(Instance::setClassMissing);
        double[][] byRow = switch (model) {
            case FlatForest forest -> forest.probabilities(rows);
            case RandomForest forest when !stock -> treeByTree(forest, rows);
            default -> rowByRow(model, rows);
        };
        int classes = rows.numClasses();
        double[] probabilities = new double[rows.size() * classes];
        for (int i = 0; i < rows.size(); i++) {
            System.arraycopy(byRow[i], 0, probabilities, i * classes, classes);
        }
        return probabilities;
    }

    private static double[][] rowByRow(Classifier model, Instances rows) throws Exception {
        double[][] probabilities = new double[rows.size()][];
        for (int i = 0; i < rows.size(); i++) {
            probabilities[i] = model.distributionForInstance(rows.get(i));
        }
        return probabilities;
    }

    /** The forest's own sums, in the same order. One tree fits in the processor's cache, where the forest does not. */
    private static double[][] treeByTree(RandomForest forest, Instances rows) throws Exception {
        Field trees = IteratedSingleClassifierEnhancer.class.getDeclaredField("m_Classifiers");
        trees.setAccessible(true);
        double[][] sums = new double[rows.size()][rows.numClasses()];
        for (Classifier tree : (Classifier[]) trees.get(forest)) {
            for (int i = 0; i < sums.length; i++) {
                double[] votes = tree.distributionForInstance(rows.get(i));
                for (int label = 0; label < votes.length; label++) {
                    sums[i][label] += votes[label];
                }
            }
        }
        for (double[] sum : sums) {
            if (!Utils.eq(Utils.sum(sum), 0)) {
                Utils.normalize(sum);
            }
        }
        return sums;
    }
}

package mie;

import weka.classifiers.Classifier;
import weka.core.Instance;
import weka.core.Instances;

/** Prediction for a whole table in one call. */
public final class Models {
    private Models() {}

    /** Each row's class probabilities, one row after another. The model never sees a row's label. */
    public static double[] probabilities(Classifier model, Instances rows) throws Exception {
        int classes = rows.numClasses();
        double[] probabilities = new double[rows.size() * classes];
        for (int i = 0; i < rows.size(); i++) {
            Instance row = rows.get(i);
            row.setClassMissing();
            System.arraycopy(model.distributionForInstance(row), 0, probabilities, i * classes, classes);
        }
        return probabilities;
    }
}

package mie;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidClassException;
import java.io.ObjectInputFilter.FilterInfo;
import java.io.ObjectInputFilter.Status;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.Set;
import java.util.TreeSet;
import weka.classifiers.Classifier;
import weka.classifiers.functions.supportVector.Kernel;
import weka.classifiers.trees.RandomForest;
import weka.core.Instances;

/** A model as bytes, without its training rows, and back again without running anything that the bytes choose. */
public final class SavedModels {
    /**
     * All that J48, NaiveBayes, PART, SMO and RandomForest consist of. No class of rows is here, and neither is
     * weka.core.SerializedObject, which would read further objects past this list.
     */
    private static final Set<String> ALLOWED = Set.of(("""
            java.lang.Object java.lang.String java.lang.Number java.lang.Integer java.util.ArrayList java.util.Vector
            java.util.HashMap java.util.Hashtable java.util.Map$Entry java.util.Random java.util.BitSet
            weka.core.Instances weka.core.Attribute weka.core.NominalAttributeInfo weka.core.Range weka.core.Queue
            weka.core.AttributeLocator weka.core.StringLocator weka.core.RelationalLocator
            weka.classifiers.Classifier weka.classifiers.AbstractClassifier weka.classifiers.rules.ZeroR
            weka.classifiers.trees.J48 weka.classifiers.trees.j48.ClassifierTree
            weka.classifiers.trees.j48.C45PruneableClassifierTree weka.classifiers.trees.j48.ModelSelection
            weka.classifiers.trees.j48.C45ModelSelection weka.classifiers.trees.j48.ClassifierSplitModel
            weka.classifiers.trees.j48.C45Split weka.classifiers.trees.j48.NoSplit
            weka.classifiers.trees.j48.Distribution
            weka.classifiers.bayes.NaiveBayes weka.estimators.Estimator weka.estimators.DiscreteEstimator
            weka.estimators.NormalEstimator
            weka.classifiers.rules.PART weka.classifiers.rules.part.MakeDecList
            weka.classifiers.rules.part.ClassifierDecList weka.classifiers.rules.part.C45PruneableDecList
            weka.classifiers.functions.SMO weka.classifiers.functions.SMO$BinarySMO weka.classifiers.functions.Logistic
            weka.filters.Filter weka.filters.unsupervised.attribute.PotentialClassIgnorer
            weka.filters.unsupervised.attribute.ReplaceMissingValues weka.filters.unsupervised.attribute.Normalize
            weka.filters.unsupervised.attribute.NominalToBinary weka.filters.unsupervised.attribute.RemoveUseless
            weka.filters.unsupervised.attribute.Remove
            weka.classifiers.trees.RandomForest weka.classifiers.meta.Bagging weka.classifiers.SingleClassifierEnhancer
            weka.classifiers.IteratedSingleClassifierEnhancer weka.classifiers.ParallelIteratedSingleClassifierEnhancer
            weka.classifiers.RandomizableParallelIteratedSingleClassifierEnhancer
            weka.classifiers.trees.RandomTree weka.classifiers.trees.RandomTree$Tree
            mie.FlatForest mie.FlatForest$Tree
            """).split("\\s+"));

    private SavedModels() {}

    private static boolean allowed(Class<?> type) {
        if (type.isArray()) {
            return allowed(type.getComponentType());
        }
        return type.isPrimitive() || ALLOWED.contains(type.getName());
    }

    public static byte[] save(Classifier model) throws IOException, ReflectiveOperationException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (WithoutRows out = new WithoutRows(bytes)) {
            out.writeObject(model instanceof RandomForest forest ? FlatForest.of(forest) : model);
            // What could not be loaded is never saved.
            if (!out.unlisted.isEmpty()) {
                throw new InvalidClassException("A model may not hold " + out.unlisted);
            }
        }
        return bytes.toByteArray();
    }

    public static Classifier load(byte[] bytes) throws IOException, ClassNotFoundException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
            in.setObjectInputFilter(next -> judge(next, bytes.length));
            return (Classifier) in.readObject();
        }
    }

    private static Status judge(FilterInfo next, int bytes) {
        boolean known = next.serialClass() == null || allowed(next.serialClass());
        return known && next.arrayLength() <= bytes ? Status.ALLOWED : Status.REJECTED;
    }

    private static final class WithoutRows extends ObjectOutputStream {
        final Set<String> unlisted = new TreeSet<>();

        WithoutRows(ByteArrayOutputStream bytes) throws IOException {
            super(bytes);
            enableReplaceObject(true);
        }

        /** A linear SMO predicts from its weights, and its kernel only holds on to the rows. */
        @Override
        protected Object replaceObject(Object part) {
            if (part instanceof Instances rows && !rows.isEmpty()) {
                return new Instances(rows, 0);
            }
            return part instanceof Kernel ? null : part;
        }

        @Override
        protected void annotateClass(Class<?> type) {
            if (!allowed(type)) {
                unlisted.add(type.getName());
            }
        }
    }
}

package mie;

import java.io.Serializable;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weka.classifiers.AbstractClassifier;
import weka.classifiers.Classifier;
import weka.classifiers.IteratedSingleClassifierEnhancer;
import weka.classifiers.trees.RandomForest;
import weka.classifiers.trees.RandomTree;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;

/**
 * A fitted RandomForest as a few arrays for each tree, with the same probabilities bit for bit. Weka's own has several
 * objects for each node, which are slow to load and to walk.
 */
public final class FlatForest extends AbstractClassifier {
    private static final long serialVersionUID = 1;

    private final Tree[] trees;

    private FlatForest(Tree[] trees) {
        this.trees = trees;
    }

    /** The forest itself where it has no splits to keep, as with rows that have no feature. */
    public static Classifier of(RandomForest forest) throws ReflectiveOperationException {
        Classifier[] members = (Classifier[]) field(IteratedSingleClassifierEnhancer.class, "m_Classifiers").get(forest);
        Tree[] trees = new Tree[members.length];
        for (int k = 0; k < trees.length; k++) {
            Object root = field(RandomTree.class, "m_Tree").get(members[k]);
            if (root == null || ((RandomTree) members[k]).getAllowUnclassifiedInstances()) {
                return forest;
            }
            trees[k] = new Flattening(root, (Instances) field(RandomTree.class, "m_Info").get(members[k])).tree();
        }
        return new FlatForest(trees);
    }

    @Override
    public void buildClassifier(Instances rows) {
        throw new UnsupportedOperationException("A FlatForest is made from a fitted RandomForest");
    }

    @Override
    public double[] distributionForInstance(Instance row) {
        return probabilities(row.toDoubleArray(), 1, row.numClasses())[0];
    }

    /** Tree by tree, as one tree fits in the processor's cache. */
    public double[][] probabilities(Instances rows) {
        int width = rows.numAttributes();
        double[] cells = new double[rows.size() * width];
        for (int i = 0; i < rows.size(); i++) {
            System.arraycopy(rows.get(i).toDoubleArray(), 0, cells, i * width, width);
        }
        return probabilities(cells, rows.size(), rows.numClasses());
    }

    private double[][] probabilities(double[] cells, int rows, int classes) {
        double[][] sums = new double[rows][classes];
        for (Tree tree : trees) {
            tree.addVotes(cells, sums);
        }
        for (double[] sum : sums) {
            if (!Utils.eq(Utils.sum(sum), 0)) {
                Utils.normalize(sum);
            }
        }
        return sums;
    }

    private static Field field(Class<?> owner, String name) throws NoSuchFieldException {
        Field field = owner.getDeclaredField(name);
        field.setAccessible(true);
        return field;
    }

    /**
     * A node is a place in `links`, which holds its attribute, a place in `numbers`, and then its children. There,
     * `numbers` holds its split point (NaN for a nominal attribute), then each child's share of the training rows. A
     * negative node is a leaf: the complement of a place in `leaves`.
     */
    private static final class Tree implements Serializable {
        private static final long serialVersionUID = 1;

        int root;
        int[] links;
        double[] numbers;
        double[][] leaves;
        /** By attribute. */
        int[] branches;

        void addVotes(double[] cells, double[][] sums) {
            for (int i = 0; i < sums.length; i++) {
                double[] votes = votes(root, cells, i * branches.length), sum = sums[i];
                for (int label = 0; label < sum.length; label++) {
                    sum[label] += votes[label];
                }
            }
        }

        private double[] votes(int node, double[] cells, int row) {
            while (node >= 0) {
                double value = cells[row + links[node]], split = numbers[links[node + 1]];
                if (Double.isNaN(value)) {
                    return votesOfAllChildren(node, cells, row);
                }
                node = links[node + 2 + (Double.isNaN(split) ? (int) value : value < split ? 0 : 1)];
            }
            return leaves[~node];
        }

        private double[] votesOfAllChildren(int node, double[] cells, int row) {
            double[] sum = new double[leaves[0].length];
            for (int child = 0; child < branches[links[node]]; child++) {
                double[] votes = votes(links[node + 2 + child], cells, row);
                for (int label = 0; label < sum.length; label++) {
                    sum[label] += numbers[links[node + 1] + 1 + child] * votes[label];
                }
            }
            return sum;
        }
    }

    /** Reads one of Weka's trees, whose nodes are not public. */
    private static final class Flattening {
        private final Field attribute, splitPoint, children, shares, counts;
        private final Instances header;
        private final Object root;
        private final List<Integer> links = new ArrayList<>();
        private final List<Double> numbers = new ArrayList<>();
        private final List<double[]> leaves = new ArrayList<>();
        private final Map<List<Double>, Integer> knownLeaves = new HashMap<>();

        Flattening(Object root, Instances header) throws NoSuchFieldException {
            this.root = root;
            this.header = header;
            attribute = field(root.getClass(), "m_Attribute");
            splitPoint = field(root.getClass(), "m_SplitPoint");
            children = field(root.getClass(), "m_Successors");
            shares = field(root.getClass(), "m_Prop");
            counts = field(root.getClass(), "m_ClassDistribution");
        }

        Tree tree() throws IllegalAccessException {
            Tree tree = new Tree();
            tree.root = add(root);
            tree.links = links.stream().mapToInt(Integer::intValue).toArray();
            tree.numbers = numbers.stream().mapToDouble(Double::doubleValue).toArray();
            tree.leaves = leaves.toArray(double[][]::new);
            tree.branches = new int[header.numAttributes()];
            Arrays.setAll(tree.branches, j -> header.attribute(j).isNominal() ? header.attribute(j).numValues() : 2);
            return tree;
        }

        private int add(Object node) throws IllegalAccessException {
            if (attribute.getInt(node) < 0) {
                return leaf(node);
            }
            int place = links.size();
            Object[] below = (Object[]) children.get(node);
            links.add(attribute.getInt(node));
            links.add(numbers.size());
            numbers.add(header.attribute(attribute.getInt(node)).isNominal() ? Double.NaN : splitPoint.getDouble(node));
            for (int k = 0; k < below.length; k++) {
                links.add(0);
                numbers.add(isEmpty(below[k]) ? 0 : ((double[]) shares.get(node))[k]);
            }
            for (int k = 0; k < below.length; k++) {
                // As in Weka, a leaf that no training row reached answers as its parent would.
                links.set(place + 2 + k, isEmpty(below[k]) ? leaf(node) : add(below[k]));
            }
            return place;
        }

        private boolean isEmpty(Object node) throws IllegalAccessException {
            return attribute.getInt(node) < 0 && counts.get(node) == null;
        }

        private int leaf(Object node) throws IllegalAccessException {
            double[] votes = ((double[]) counts.get(node)).clone();
            Utils.normalize(votes);
            return knownLeaves.computeIfAbsent(Arrays.stream(votes).boxed().toList(), unknown -> {
                leaves.add(votes);
                return ~(leaves.size() - 1);
            });
        }
    }
}

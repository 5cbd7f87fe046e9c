package mie;

import weka.classifiers.functions.supportVector.RBFKernel;
import weka.core.Instance;
import weka.core.Instances;

/**
 * Weka's RBF kernel with a better memory, for nominal features only. On zeros and ones a value is exact; on other
 * numbers its last bit depends on which of the two rows Weka's own cache happened to meet first.
 */
public final class BinaryRBFKernel extends RBFKernel {
    private transient KernelValues known;

    @Override
    public void buildKernel(Instances rows) throws Exception {
        setCacheSize(-1);
        super.buildKernel(rows);
        known = new KernelValues(rows);
    }

    @Override
    public double eval(int i, int j, Instance row) throws Exception {
        if (known == null || i < 0) {
            return super.eval(i, j, row);
        }
        double value = known.get(i, j);
        return Double.isNaN(value) ? known.put(i, j, evaluate(i, j, row)) : value;
    }

    @Override
    public void clean() {
        super.clean();
        known = null;
    }
}

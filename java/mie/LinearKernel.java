package mie;

import weka.classifiers.functions.supportVector.PolyKernel;
import weka.core.Instance;
import weka.core.Instances;

/** SMO's default kernel. On zeros and ones a value is a count of bits; any other is Weka's, and is remembered. */
public final class LinearKernel extends PolyKernel {
    private transient BitRows binary;
    private transient KernelValues known;

    @Override
    public void buildKernel(Instances rows) throws Exception {
        setCacheSize(-1);
        super.buildKernel(rows);
        binary = BitRows.of(rows);
        known = binary == null ? new KernelValues(rows) : null;
    }

    @Override
    public double eval(int i, int j, Instance row) throws Exception {
        if (binary != null && i >= 0) {
            return binary.dotProduct(i, j);
        }
        if (known == null || i < 0) {
            return super.eval(i, j, row);
        }
        double value = known.get(i, j);
        return Double.isNaN(value) ? known.put(i, j, evaluate(i, j, row)) : value;
    }

    @Override
    public void clean() {
        super.clean();
        binary = null;
        known = null;
    }
}

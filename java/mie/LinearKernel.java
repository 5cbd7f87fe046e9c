package mie;

import weka.classifiers.functions.supportVector.PolyKernel;
import weka.core.Instance;
import weka.core.Instances;

/** SMO's default kernel with a better memory. Weka computes every value. */
public final class LinearKernel extends PolyKernel {
    private transient KernelValues known;

    @Override
    public void buildKernel(Instances rows) throws Exception {
        known = KernelValues.of(rows);
        if (known != null) {
            setCacheSize(-1);
        }
        super.buildKernel(rows);
    }

    @Override
    public double eval(int i, int j, Instance row) throws Exception {
        if (known == null || i < 0) {
            return super.eval(i, j, row);
        }
        double value = known.get(i, j);
        return Double.isNaN(value) ? known.put(i, j, evaluate(i, j, row)) : value;
    }
}

function y = network_output(W1, w2, X, hidden, output)
  activations = activate(with_bias(X) * W1', hidden);
  y = activate(with_bias(activations) * w2, output);
end

function a = activate(z, unit)
  switch unit
    case 'linear'
      a = z;
    case 'threshold'
      a = double(z >= 0);
    case 'logistic'
      a = sigmoid(z);
  end
end

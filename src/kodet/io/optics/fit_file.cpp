#include <kodet/io/optics/fit_file.hpp>

namespace kodet {

FitWriter::FitWriter(Path const& path, std::vector<Path> const& inputs, std::vector<std::string> const& names)
    : output_(path, inputs), stream_(output_.temporary()) {
  stream_.precision(10);
  stream_ << "event";
  for (std::string const& name : names) stream_ << ',' << name;
  stream_ << ",status,channels_hit,nll";
  for (std::string const& name : names) stream_ << ",sigma_" << name;
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (std::size_t j = i + 1; j < names.size(); ++j) stream_ << ",cov_" << names[i] << '_' << names[j];
  }
  stream_ << ",format_version\n";
  check_written(stream_.flush());
}

void FitWriter::append(std::uint32_t event, std::size_t channels_hit, SourceFit const& fit) {
  auto const number = [&](double value) {
    stream_ << ',' << (std::isnan(value) ? NAN : value);
  };  // never "-nan"
  std::size_t const size = fit.values.size();
  stream_ << event;
  for (double const value : fit.values) number(value);
  stream_ << ',' << fit_status_names.at(static_cast<int>(fit.status)) << ',' << channels_hit;
  number(fit.negative_log_likelihood);
  for (std::size_t i = 0; i < size; ++i) number(std::sqrt(fit.covariance[i * size + i]));
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i + 1; j < size; ++j) number(fit.covariance[i * size + j]);
  }
  // A full disk should stop the fits now, and not after the last.
  check_written(stream_ << ",1" << std::endl);
}

void FitWriter::commit() {
  stream_.close();
  check_written(stream_);
  output_.commit();
}

}  // namespace kodet

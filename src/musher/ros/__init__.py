"""The only code that imports rclpy, launch or the generated interfaces."""
